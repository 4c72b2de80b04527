import { asText, get } from './json.js'
import { DEFAULT_TIMEOUT_MS, withTimeout } from './timeout.js'

interface Invokable {
  invoke(args: never): unknown
}

/** A function of the arguments, a LangChain tool, or the class of one. */
type Body = ((args: never) => unknown) | Invokable | (new () => Invokable)

export async function runCode(body: Body, args: unknown, timeoutMs = DEFAULT_TIMEOUT_MS): Promise<string> {
  return asText(await withTimeout(start(body, args as never), timeoutMs))
}

async function start(body: Body, args: never): Promise<unknown> {
  if ('invoke' in body) return body.invoke(args)
  const isToolClass = typeof body.prototype?.invoke === 'function'
  return isToolClass ? new (body as new () => Invokable)().invoke(args) : (body as (args: never) => unknown)(args)
}

/** The LangChain tool of that name in a list, an object or a toolkit. */
export function findTool(collection: object, name: string): Body {
  const found = Object.values(get(collection, 'tools') ?? collection).find((tool) => tool?.name === name)
  if (!found) throw new Error(`The module has no tool named ${name}.`)
  return found
}
