// A framework often takes more than the schema that it sends says. A call that works in the user's program works here.
import { isObject, jsonEqual, own, type JsonObject } from '#shared/json'
import { memoize } from '#shared/maps'
import type { OfferedTool } from '#shared/runs/applied-variant'
import type { ToolCall } from '#shared/runs/transcript'
import { walkSchema } from '#shared/schema/navigate'
import { validateArguments } from '#shared/schema/validate'
import { withPatternDeadline } from '../system/deadline'
import type { BodyCaller } from './bodies'

/** LangChain sends a Zod `.default()` as required. This needs no code to run, so it holds for a first turn too. */
export const withDefaultsOptional = memoize((parameters: JsonObject): JsonObject => {
  const relaxed = structuredClone(parameters)
  for (const { node } of walkSchema(relaxed)) {
    const { required, properties } = node
    if (!Array.isArray(required) || !isObject(properties)) continue
    node.required = required.filter((name) => !Object.hasOwn(Object(own(properties, String(name))), 'default'))
  }
  return relaxed
})

/** Takes back the refusal of a call that the tool's own framework accepts, unless it breaks a rule that was added here. */
export async function admitIfOriginalDoes(
  bodies: BodyCaller,
  offered: OfferedTool,
  call: ToolCall,
  signal: AbortSignal,
): Promise<void> {
  if (!call.issues || !offered.tool.code) return
  const original = await bodies.schemaIfAccepted(offered, call.args, signal)
  signal.throwIfAborted()
  if (!original) return
  const forgiven = withPatternDeadline(original, () => validateArguments(original, call.args))
  if (!call.issues.every(({ path }) => forgiven.some((issue) => jsonEqual(issue.path, path)))) return
  delete call.issues
  delete call.error
}
