import { UserError } from '#shared/errors'
import type { Message } from '#shared/format/case'
import { modelSettingsOf } from '#shared/format/settings'
import { BASE_VARIANT } from '#shared/format/variant'
import { applyVariant, today } from '#shared/runs/applied-variant'
import type { Exchange, Transcript } from '#shared/runs/transcript'
import { ModelClient } from '../models/client'
import { newRequestContext } from '../models/request-context'
import type { Workspace } from '../workspace/workspace'
import { preflight } from './preflight'
import { playTrial } from './trial'
import { expectedWritesOnly, writeTest } from './writes'

interface Chat {
  model: string
  messages: Message[]
  signal: AbortSignal
  onProgress: (transcript: Transcript) => void
}

/** A trial with nothing expected of it, and no place in the history. Null where it was stopped. */
export async function chat(
  workspace: Workspace,
  { model, messages, signal, onProgress }: Chat,
): Promise<{ transcript: Transcript; exchanges: Exchange[] } | null> {
  if (model === 'script')
    throw new UserError('`script` only plays the scripts of cases. Pick another model to chat with.')
  const { project, bodies } = workspace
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
  try {
    const now = project.settings.now ?? today()
    const { transcript } = await playTrial(spec, {
      project,
      now,
      firstTurn: false,
      client,
      bodies,
      gate: expectedWritesOnly(spec.testCase, [], writeTest(project, bodies, signal)),
      requestContext,
      onProgress,
    })
    return { transcript, exchanges: requestContext.exchanges }
  } catch (error) {
    if (signal.aborted) return null
    throw error
  }
}
