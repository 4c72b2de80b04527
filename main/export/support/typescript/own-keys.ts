import type { StructuredTool } from '@langchain/core/tools'
import { isObject } from './json.js'

/**
 * For a tool with an argument such as `constructor`, which every object inherits. LangChain's validator would find
 * the inherited member in a call that leaves the argument out, and throw.
 */
export function validateOwnKeys(tool: Pick<StructuredTool, 'call'>): void {
  const { call } = tool
  tool.call = function (input, ...rest) {
    return call.call(this, withoutPrototypes(input) as never, ...rest) as never
  }
}

function withoutPrototypes(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutPrototypes)
  if (!isObject(value)) return value
  const entries = Object.entries(value).map(([key, item]) => [key, withoutPrototypes(item)])
  return Object.setPrototypeOf(Object.fromEntries(entries), null)
}
