import { AIMessage, ToolMessage, type BaseMessage, type BaseMessageLike } from '@langchain/core/messages'
import { tool, type StructuredToolInterface } from '@langchain/core/tools'
import { toJsonSchema, Validator } from '@langchain/core/utils/json_schema'
import { playFixtures, type Fixture } from './fixtures.js'
import { buildAgent, type AgentOptions } from './graph.js'
import { fromText, type JsonObject } from './json.js'
import { matches } from './match.js'
import { SchemaPlace, withDefaults } from './schema.js'

type Tool = StructuredToolInterface

/** Patterns for what a tool returns or fails with. With neither, it must not fail. */
export interface ExpectedOutcome {
  result?: unknown
  error?: unknown
}

export interface ExpectedCall extends ExpectedOutcome {
  tool: Tool
  args?: unknown
  extraArgs?: boolean
  optional?: boolean
  /** A higher step must come in a later model turn than every lower one. */
  step?: number
}

export interface Expectation {
  calls: ExpectedCall[]
  extraCalls?: boolean
  answer?: unknown
}

export interface Call {
  turn: number
  name: string
  args: unknown
  result?: string
  error?: string
}

export interface Transcript {
  calls: Call[]
  /** Undefined where the model was still calling tools at the end. */
  answer?: string
  /** Set where the model was asked once, and no tool ran. */
  isFirstTurn?: boolean
}

/** The same definition, answering from fixtures. */
export function withFixtures(original: Tool, fixtures: Fixture[]): Tool {
  const { name, description, returnDirect } = original
  const schema = schemaOf(original)
  return tool((input) => playFixtures(fixtures, withDefaults(schema, input)), {
    name,
    description,
    returnDirect,
    schema,
  })
}

export async function callAlone(target: Tool, args: JsonObject): Promise<Call> {
  const call = { turn: 1, name: target.name, args }
  return target.invoke(args).then(
    (result: string) => ({ ...call, result }),
    (error: Error) => ({ ...call, error: error.message }),
  )
}

/** Runs an agent to its end. */
export async function converse(options: AgentOptions, conversation: BaseMessageLike[]): Promise<Transcript> {
  const { messages } = await buildAgent(options).invoke({ messages: conversation })
  return toTranscript(messages.slice(conversation.length))
}

/** Asks the model once, and runs no tool. */
export async function askOnce(options: AgentOptions, conversation: BaseMessageLike[]): Promise<Transcript> {
  const tools = options.tools.map((original) => withFixtures(original, []))
  return { ...(await converse({ ...options, tools, maxSteps: 1 }, conversation)), isFirstTurn: true }
}

function toTranscript(added: BaseMessage[]): Transcript {
  const calls = added.filter(AIMessage.isInstance).flatMap((turn, index) => {
    // A server may use a call's ID again in a later turn.
    const results = added.slice(added.indexOf(turn)).filter(ToolMessage.isInstance)
    const { tool_calls: valid = [], invalid_tool_calls: malformed = [] } = turn
    return [...valid, ...malformed].map(({ id, name = '', args }): Call => {
      const { status, text } = results.find((result) => result.tool_call_id === id) ?? {}
      return { turn: index + 1, name, args, [status === 'error' ? 'error' : 'result']: text }
    })
  })
  const last = added.at(-1)
  return { calls, answer: AIMessage.isInstance(last) && last.tool_calls?.length ? undefined : last?.text }
}

function hasOutcome({ result, error }: Call, expected: ExpectedOutcome): boolean {
  if (error !== undefined) return expected.error !== undefined && matches(expected.error, error)
  if (expected.result === undefined) return expected.error === undefined
  return [result, fromText(result ?? '')].some((value) => matches(expected.result, value, { jsonAsText: true }))
}

/** Whether the calls made can be paired, one to one and in the order of the steps, with those expected. */
function meets(transcript: Transcript, { calls, extraCalls, answer }: Expectation): boolean {
  if (!transcript.isFirstTurn && transcript.answer === undefined) return false
  if (answer !== undefined && !matches(answer, transcript.answer)) return false

  const pair = ([expected, ...rest]: ExpectedCall[], pairs: Map<Call, ExpectedCall>): boolean => {
    if (!expected) return extraCalls || pairs.size === transcript.calls.length
    const isInOrder = (call: Call): boolean =>
      [...pairs].every(([earlier, { step }]) => step === expected.step || earlier.turn < call.turn)
    const candidates = transcript.calls.filter(
      (call) => !pairs.has(call) && isInOrder(call) && fits(call, expected, transcript),
    )
    return (
      candidates.some((call) => pair(rest, new Map(pairs).set(call, expected))) ||
      (!!expected.optional && pair(rest, pairs))
    )
  }
  return pair(
    [...calls].sort((left, right) => (left.step ?? 0) - (right.step ?? 0)),
    new Map(),
  )
}

function fits(call: Call, expected: ExpectedCall, { isFirstTurn }: Transcript): boolean {
  const schema = schemaOf(expected.tool)
  if (call.name !== expected.tool.name || !new Validator(schema).validate(call.args).valid) return false
  const options = { schema: new SchemaPlace(schema), extraKeys: expected.extraArgs }
  if (expected.args !== undefined && !matches(expected.args, call.args, options)) return false
  return isFirstTurn || hasOutcome(call, expected)
}

function schemaOf({ schema }: Tool): JsonObject {
  return toJsonSchema(schema) as JsonObject
}

function describe(value: unknown): string {
  // By the time that a replacer gets it, a tool has been through its own `toJSON`.
  function withToolName(this: Partial<ExpectedCall>, key: string, item: unknown): unknown {
    return key === 'tool' && this.tool?.invoke ? this.tool.name : item
  }
  return JSON.stringify(value, withToolName, 2)
}

/** Throws unless enough of the trials meet one of the alternatives. */
export function assertMet(
  trials: Transcript | Transcript[],
  expected: Expectation | Expectation[],
  minPassRate = 1,
): void {
  const all = [trials].flat()
  const failed = all.filter((trial) => ![expected].flat().some((alternative) => meets(trial, alternative)))
  if ((all.length - failed.length) / all.length >= minPassRate) return
  throw new Error(
    `${failed.length} of ${all.length} failed.\nExpected: ${describe(expected)}\nActual: ${describe(failed[0])}`,
  )
}

export function assertOutcome(call: Call, expected: ExpectedOutcome | ExpectedOutcome[]): void {
  if ([expected].flat().some((alternative) => hasOutcome(call, alternative))) return
  throw new Error(`Expected: ${describe(expected)}\nActual: ${describe(call)}`)
}

export async function repeat(times: number, trial: () => Promise<Transcript>): Promise<Transcript[]> {
  return Promise.all(Array.from({ length: times }, trial))
}
