import { asText, get } from './json.js'
import { DEFAULT_TIMEOUT_MS, withTimeout } from './timeout.js'

/** A function of the arguments, or a LangChain tool. */
type Body = ((args: never) => unknown) | { invoke(args: never): unknown }

export async function runCode(body: Body, args: unknown, timeoutMs = DEFAULT_TIMEOUT_MS): Promise<string> {
  const result = typeof body === 'function' ? body(args as never) : body.invoke(args as never)
  return asText(await withTimeout(Promise.resolve(result), timeoutMs))
}

/** The LangChain tool of that name in a list, an object or a toolkit. */
export function findTool(collection: object, name: string): Body {
  const found = Object.values(get(collection, 'tools') ?? collection).find((tool) => tool?.name === name)
  if (!found) throw new Error(`The module has no tool named ${name}.`)
  return found
}
