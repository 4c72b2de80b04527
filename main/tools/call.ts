import { messageOf } from '#shared/errors'
import { withValueAt, type JsonObject, type Path } from '#shared/json'
import { toCaseNames, toModelNames, type OfferedTool } from '#shared/runs/applied-variant'
import type { ToolCall } from '#shared/runs/transcript'
import { optionalNulls, validateArguments, type ArgumentIssue } from '#shared/schema/validate'
import { RunawayPattern, withPatternDeadline } from '../system/deadline'
import type { BodyCaller } from './bodies'
import { admitIfOriginalDoes, withDefaultsOptional } from './lenient-calls'
import type { McpOutcome } from './mcp-result'

export interface RequestedCall {
  id: string
  name: string
  /** As the model sent them. */
  args: JsonObject
  malformed?: string
}

/** Checks a call against the offered tools. One that may not run comes back with the `error` that the model gets. */
export function admitCall(
  { id, name, args: sent, malformed }: RequestedCall,
  turn: number,
  tools: OfferedTool[],
  isStrict = false,
): ToolCall {
  const offered = tools.find((tool) => tool.definition.name === name)
  const nulls = offered && isStrict ? optionalNulls(offered.definition.parameters, sent) : []
  const args = nulls.reduce((rest, path) => withValueAt(rest, path, undefined), sent)
  const call: ToolCall = {
    id,
    turn,
    name,
    tool: offered?.id ?? null,
    args: offered ? toCaseNames(offered, args) : args,
  }
  if (nulls.length > 0) call.nulls = nulls.map((path) => toCasePath(offered!, path))
  if (malformed !== undefined)
    return { ...call, malformed, error: 'The arguments were not a JSON object. Send the call again with valid JSON.' }
  if (!offered) {
    return {
      ...call,
      error: `There is no tool named ${name}. The tools are: ${tools.map((tool) => tool.definition.name).join(', ')}.`,
    }
  }
  const issues = issuesOf(offered, args)
  return issues.length > 0
    ? { ...call, issues, error: `Invalid arguments. ${issues.map((issue) => issue.message).join(' ')}` }
    : call
}

function toCasePath(offered: OfferedTool, path: Path): Path {
  return path.map((key, index) => (index === 0 ? Object.keys(toCaseNames(offered, { [key]: null }))[0]! : key))
}

function issuesOf(offered: OfferedTool, args: JsonObject): ArgumentIssue[] {
  const sent = offered.definition.parameters
  const parameters = offered.tool.code ? withDefaultsOptional(sent) : sent
  try {
    return withPatternDeadline(parameters, () => validateArguments(parameters, args))
      .slice(0, 20)
      .map(({ path, message }) => ({ path: toCasePath(offered, path), message }))
  } catch (error) {
    if (error instanceof RunawayPattern)
      throw new RunawayPattern(`In the schema of \`${offered.id}\`: ${error.message}`)
    return [{ path: [], message: `The schema could not be applied. ${messageOf(error)}` }]
  }
}

/** Runs the body of an admitted call, and writes what came of it onto the call. Returns what a transcript does not keep. */
export async function runCall(
  bodies: BodyCaller,
  offered: OfferedTool,
  call: ToolCall,
  signal: AbortSignal,
): Promise<Pick<McpOutcome, 'logs' | 'structured'>> {
  const { logs, structured, ...outcome }: McpOutcome = await bodies.call(offered, call.args, signal)
  Object.assign(call, { durationMs: 0 }, outcome)
  return { logs, structured }
}

/** Calls a tool with no model, under the same checks. `args` are named as cases name them. */
export async function callAlone(
  bodies: BodyCaller,
  offered: OfferedTool,
  args: JsonObject,
  signal: AbortSignal,
): Promise<{ call: ToolCall; logs?: string }> {
  const call = admitCall({ id: 'alone', name: offered.definition.name, args: toModelNames(offered, args) }, 1, [
    offered,
  ])
  await admitIfOriginalDoes(bodies, offered, call, signal)
  return { call, logs: call.error === undefined ? (await runCall(bodies, offered, call, signal)).logs : undefined }
}
