import { aborted } from 'node:util'
import type { WriteQuestion } from '#shared/api/playground'
import { UserError } from '#shared/errors'
import type { Message } from '#shared/format/case'
import { modelSettingsOf } from '#shared/format/settings'
import { BASE_VARIANT } from '#shared/format/variant'
import { applyVariant, today } from '#shared/runs/applied-variant'
import type { Exchange, Transcript } from '#shared/runs/transcript'
import { fillDefaults } from '#shared/schema/navigate'
import { ModelClient } from '../models/client'
import { newRequestContext } from '../models/request-context'
import type { BodyCaller } from '../tools/bodies'
import type { Workspace } from '../workspace/workspace'
import { preflight } from './preflight'
import { playTrial } from './trial'
import { writeTest, type WriteGate } from './writes'

export interface ChatRequest {
  model: string
  messages: Message[]
  signal: AbortSignal
  onProgress: (transcript: Transcript) => void
  /** Whether this call of a tool that may write is carried out. */
  mayRun: (question: WriteQuestion) => Promise<boolean>
}

/** A trial with nothing expected of it, and no place in the history. Null where it was stopped. */
export async function chat(
  workspace: Workspace,
  bodies: BodyCaller,
  { model, messages, signal, onProgress, mayRun }: ChatRequest,
): Promise<{ transcript: Transcript; exchanges: Exchange[] } | null> {
  if (model === 'script')
    throw new UserError('`script` only plays the scripts of cases. Pick another model to chat with.')
  const { project } = workspace
  const settings = modelSettingsOf(project.settings, model)
  const spec = {
    testCase: { id: 'playground', messages },
    applied: applyVariant(project, BASE_VARIANT),
    model,
    repeat: 0,
  }
  preflight(project, spec.applied, [spec.testCase], [settings])
  const client = new ModelClient(workspace, model, settings)
  const requestContext = newRequestContext('playground', signal)
  const writes = writeTest(project, workspace.bodies, signal)
  const gate: WriteGate = async ({ name, args }, offered) => {
    if (!(await writes(offered))) return undefined
    signal.throwIfAborted()
    const sent = offered.tool.http?.sendDefaults === false ? args : fillDefaults(offered.definition.parameters, args)
    const answer = mayRun({ name, args: sent })
    return (await Promise.race([answer, aborted(signal, answer)])) ? 'sent' : 'held'
  }
  try {
    const now = project.settings.now ?? today()
    const { transcript } = await playTrial(spec, {
      project,
      now,
      firstTurn: false,
      client,
      bodies,
      gate,
      requestContext,
      onProgress,
    })
    return { transcript, exchanges: requestContext.exchanges }
  } catch (error) {
    if (signal.aborted) return null
    throw error
  }
}
