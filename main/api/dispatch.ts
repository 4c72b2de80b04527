import { z } from 'zod'
import { api, callSchema, type Method } from '#shared/api/contract'
import type { Answer } from '#shared/api/procedure'
import { serializeError, UserError } from '#shared/errors'
import { isObject, mapValues } from '#shared/json'
import { expandHome } from '../system/paths'
import type { App, Tab } from './app'
import { appHandlers } from './app-handlers'
import { Caller } from './caller'
import { engineHandlers } from './engine-handlers'

const handlers: Record<Method, unknown> = { ...appHandlers, ...engineHandlers }

/** The fields of a call that hold a path as the user typed it, and those that hold further such fields. */
const PATH_FIELDS = ['dir', 'projectDir', 'path', 'out', 'from', 'python', 'source', 'options']

function withHomeExpanded(value: unknown): unknown {
  if (typeof value === 'string') return expandHome(value)
  return isObject(value)
    ? mapValues(value, (item, key) => (PATH_FIELDS.includes(key) ? withHomeExpanded(item) : item))
    : value
}

/** Checks and answers one call from a tab, whichever way it came. */
export async function dispatch(app: App, tab: Tab, method: unknown, call: unknown): Promise<Answer> {
  try {
    if (typeof method !== 'string' || !Object.hasOwn(api, method))
      throw new UserError(`There is no method ${String(method)}.`)
    const parsed = callSchema.extend({ input: api[method as Method].input }).safeParse(call)
    if (!parsed.success) throw new UserError(`Bad input for ${method}. ${z.prettifyError(parsed.error)}`)
    const { project, input } = parsed.data
    const caller = new Caller(app, tab, project === null ? undefined : await app.session(project))
    return {
      value: await (handlers[method as Method] as (input: unknown, caller: Caller) => unknown)(
        withHomeExpanded(input),
        caller,
      ),
    }
  } catch (error) {
    if (!(error instanceof UserError)) console.error(error)
    return { error: serializeError(error) }
  }
}
