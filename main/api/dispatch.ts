import { z } from 'zod'
import { api, type Api, type Method } from '#shared/api/contract'
import type { Answer } from '#shared/api/procedure'
import { serializeError, UserError } from '#shared/errors'
import { appHandlers } from './app'
import { coachHandlers } from './coach'
import { compareHandlers } from './compare'
import { exportHandlers } from './export'
import { historyHandlers } from './history'
import { importHandlers } from './import'
import { lintHandlers } from './lint'
import { modelsHandlers } from './models'
import { playgroundHandlers } from './playground'
import { projectHandlers } from './project'
import { runsHandlers } from './runs'
import type { Handlers, Session } from './session'

const handlers: Handlers<Api> = {
  ...appHandlers,
  ...projectHandlers,
  ...runsHandlers,
  ...modelsHandlers,
  ...historyHandlers,
  ...playgroundHandlers,
  ...compareHandlers,
  ...exportHandlers,
  ...importHandlers,
  ...lintHandlers,
  ...coachHandlers,
}

/** Checks and answers one call from the window, whichever way it came. */
export async function dispatch(session: Session, method: unknown, input: unknown): Promise<Answer> {
  try {
    if (typeof method !== 'string' || !Object.hasOwn(api, method))
      throw new UserError(`There is no method ${String(method)}.`)
    const parsed = api[method as Method].input.safeParse(input)
    if (!parsed.success) throw new UserError(`Bad input for ${method}. ${z.prettifyError(parsed.error)}`)
    const handler = handlers[method as Method] as (input: unknown, session: Session) => unknown
    return { value: await handler(parsed.data, session) }
  } catch (error) {
    if (!(error instanceof UserError)) console.error(error)
    return { error: serializeError(error) }
  }
}
