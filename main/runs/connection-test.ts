import { HumanMessage } from '@langchain/core/messages'
import type { ConnectionCheck } from '#shared/api/models'
import { UserError } from '#shared/errors'
import type { ModelSettings } from '#shared/format/settings'
import { replyFindings } from '#shared/judge/reply-findings'
import { offerTool } from '#shared/runs/applied-variant'
import type { Transcript } from '#shared/runs/transcript'
import { clip, formatNumber, quote } from '#shared/text'
import { Conversation } from './conversation'
import type { Workspace } from '../workspace/workspace'
import { ModelClient } from '../models/client'
import { newRequestContext } from '../models/request-context'

const REQUEST = 'Use the get_weather tool to find the current temperature in Paris, then tell me what it is.'
const TEMPERATURE = 17
const PROBE = offerTool('get_weather', {
  description: 'Gets the current weather in a city.',
  parameters: {
    type: 'object',
    properties: { city: { type: 'string', description: 'The name of the city' } },
    required: ['city'],
    additionalProperties: false,
  },
  fixtures: [{ result: { celsius: TEMPERATURE } }],
})

/** Holds a conversation of two turns: the model must call a tool, and then take its result. */
export async function testConnection(
  workspace: Workspace,
  { toolChoice, ...settings }: ModelSettings,
  signal: AbortSignal,
): Promise<ConnectionCheck[]> {
  // Any other choice names a tool of the project, or forbids the call that is being tested.
  const model = toolChoice === 'auto' || toolChoice === 'required' ? { ...settings, toolChoice } : settings
  const conversation = new Conversation({
    client: new ModelClient(workspace, 'under test', model),
    bodies: workspace.bodies,
    gate: async () => undefined,
    requestContext: newRequestContext('connection test', signal),
    messages: [new HumanMessage(REQUEST)],
    tools: [PROBE],
    maxSteps: 2,
    firstTurn: false,
  })
  try {
    return [...checksOf(await conversation.complete())]
  } catch (error) {
    throw signal.aborted ? new UserError('The test was stopped.') : error
  }
}

function* checksOf(transcript: Transcript): Generator<ConnectionCheck> {
  const [first, second] = transcript.turns
  if (!first) return yield { status: 'fail', title: 'The endpoint gave no reply', detail: transcript.reason }
  yield { status: 'pass', title: `The endpoint replied in ${formatNumber(Math.round(first.durationMs))} ms` }

  const [call] = first.calls
  const [fault] = replyFindings({ ...transcript, turns: [first] }, [PROBE])
  if (fault || !call || call.error !== undefined) {
    const detail = fault
      ? `${fault.message} ${fault.advice}`
      : (call?.error ?? `It answered ${quote(first.text, 200)} instead. Check that this model supports tools.`)
    return yield { status: 'fail', title: 'The model made no usable tool call', detail }
  }
  yield { status: 'pass', title: 'The model called a tool', detail: `${call.name}(${quote(call.args)})` }
  if (first.repairs) yield { status: 'warn', title: 'The reply needed repairs', detail: first.repairs.join(' ') }

  if (!second) return yield { status: 'fail', title: 'The tool’s result was refused', detail: transcript.reason }
  const detail = second.calls.length > 0 ? 'It called a tool again.' : clip(second.text.trim(), 200)
  yield second.text.includes(String(TEMPERATURE))
    ? { status: 'pass', title: 'The model answered from the result', detail }
    : { status: 'warn', title: 'The model did not answer from the result', detail }
}
