import { admitCall, type RequestedCall } from '#main/tools/call'
import { formatPath, isObject, mapKeys, mapValues, own, type Json, type JsonObject, type Path } from '#shared/json'
import { fromJson, toJson, unmarkIntegers } from '#shared/json-text'
import type { ToolCall } from '#shared/runs/transcript'
import { childOf, cursorAt, fillDefaults, typeOf, type SchemaCursor } from '#shared/schema/navigate'

/** How a tool's calls are checked. */
export interface Rules {
  parameters: JsonObject
  /** Set for a tool that runs your own code. It may leave out a required argument that has a default. */
  hasCode?: boolean
  /** Whether that code's own schema takes arguments that `parameters` refuses. */
  accepts?: (args: JsonObject) => Promise<boolean>
}

/** Checks a call as a run does. One that may not run comes back with the `error` that the model gets. */
export async function checkCall(
  requested: RequestedCall,
  turn: number,
  tools: (Rules & { name: string })[],
  isStrict = false,
): Promise<ToolCall> {
  const offered = tools.map(({ name, parameters, hasCode }) => ({
    id: name,
    definition: { name, description: '', parameters },
    tool: hasCode ? { code: name } : {},
  }))
  const call = admitCall(requested, turn, offered, isStrict)
  const isForgiven = call.issues && (await tools.find(({ name }) => name === call.name)?.accepts?.(call.args))
  return isForgiven ? { ...call, issues: undefined, error: undefined } : call
}

/** The same for the arguments that a framework hands to a tool. */
export async function checkArguments(rules: Rules, input: unknown): Promise<Pick<ToolCall, 'args' | 'error'>> {
  const rounded = roundedIn(cursorAt(rules.parameters), input, [])
  if (rounded)
    return { args: {}, error: `\`${formatPath(rounded)}\` is an integer that is too long to reach this tool exactly.` }
  const args = withExactIntegers(input)
  return checkCall({ id: '', name: '', ...(isObject(args) ? { args } : { args: {}, malformed: '' }) }, 1, [
    { ...rules, name: '' },
  ])
}

export function withDefaults<Args>(parameters: JsonObject, input: unknown): Args {
  // A body may change what it is given, and must not change the schema's default with it.
  return fillDefaults(structuredClone(parameters), input as JsonObject) as Args
}

/** The agent's model carries long integers through LangChain as marked strings. */
export function withExactIntegers(input: unknown): Json {
  if (Array.isArray(input)) return input.map(withExactIntegers)
  if (isObject(input)) return mapValues(input, withExactIntegers)
  const written = toJson(input ?? null)
  return (unmarkIntegers(written) === written ? input : fromJson(unmarkIntegers(written))) as Json
}

/** Where a framework has read an integer past 2^53 as a float, which may be another number than the model sent. */
function roundedIn(cursor: SchemaCursor, value: unknown, path: Path): Path | undefined {
  if (typeof value === 'number')
    return typeOf(cursor) !== 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER && Math.abs(value) < 1e21
      ? path
      : undefined
  const entries = Array.isArray(value) ? [...value.entries()] : isObject(value) ? Object.entries(value) : []
  return entries.map(([key, item]) => roundedIn(childOf(cursor, key), item, [...path, key])).find(Boolean)
}

/** A copy that `JSON.stringify` takes: a bound past 2^53 becomes the nearest float. */
export function forFramework(parameters: JsonObject): Record<string, unknown> {
  return JSON.parse(toJson(parameters)) as Record<string, unknown>
}

/** From the model's names to the body's. A body's name that the model was not shown is dropped. */
export function renameArgs(args: object, bodyNames: Record<string, string>): JsonObject {
  const isHidden = (key: string): boolean => !Object.hasOwn(bodyNames, key) && Object.values(bodyNames).includes(key)
  const shown = Object.fromEntries(Object.entries(args).filter(([key]) => !isHidden(key)))
  return mapKeys(shown, (key) => own(bodyNames, key) ?? key)
}
