import type { Case, Message } from '../format/case'
import { mapCalls } from '../format/references'
import type { Fixture, HttpBody, Tool } from '../format/tool'
import type { Overlay } from '../format/variant'
import { isObject, mapKeys, mapStrings, mapValues, own, parseJson, type Json } from '../json'
import { toJson } from '../json-text'
import { isMatcher } from '../matchers/matcher-syntax'
import { renameParameters } from '../runs/applied-variant'

/** From the old names of a tool's arguments to the new. */
type Names = Record<string, string>

/** A tool's name and arguments, as they were and as they will be. */
export interface Renaming {
  id: string
  oldName: string
  newName: string
  args: Names
}

function renameKeys<T>(record: Record<string, T>, names: Names): Record<string, T> {
  return mapKeys(record, (key) => own(names, key) ?? key)
}

/** Arguments, or an expectation of them. A matcher in their place holds further such expectations. */
export function renameArguments<T extends Json | undefined>(args: T, names: Names): T {
  if (Array.isArray(args)) return args.map((item) => renameArguments(item, names)) as T
  if (!isObject(args)) return args
  return (
    isMatcher(args)
      ? mapValues<Json, Json>(args, (operand) => renameArguments(operand, names))
      : renameKeys(args, names)
  ) as T
}

function renameInFixtures(fixtures: Fixture[], names: Names): Fixture[] {
  return fixtures.map((fixture) =>
    fixture.when ? { ...fixture, when: renameArguments(fixture.when, names) } : fixture,
  )
}

function renameInHttp(http: HttpBody, names: Names): HttpBody {
  const renamed = mapStrings(http, (text) =>
    text.replace(/(?<=\{\{\s*args\.)[^{}.[]+?(?=\s*\}\}|[.[])/g, (key) => own(names, key) ?? key),
  )
  return http.clamp ? { ...renamed, clamp: renameKeys(http.clamp, names) } : renamed
}

/** Code and MCP servers read their arguments where no renaming reaches. */
export function canRenameArguments({ code, mcp }: Tool): boolean {
  return code === undefined && mcp === undefined
}

export function renameInTool(tool: Tool, names: Names): Tool {
  const { parameters, fixtures, http } = tool
  return {
    ...tool,
    ...(parameters && { parameters: renameParameters(parameters, names) }),
    ...(fixtures && { fixtures: renameInFixtures(fixtures, names) }),
    ...(http && { http: renameInHttp(http, names) }),
  }
}

export function renameInOverlay(overlay: Overlay, names: Names): Overlay {
  const { parameters, replaceParameters, fixtures, renameArgs } = overlay
  return {
    ...overlay,
    ...(parameters && { parameters: renameParameters(parameters, names) }),
    ...(replaceParameters && { replaceParameters: renameParameters(replaceParameters, names) }),
    ...(fixtures && { fixtures: renameInFixtures(fixtures, names) }),
    ...(renameArgs && { renameArgs: renameKeys(renameArgs, names) }),
  }
}

export function renameInCase(testCase: Case, renaming: Renaming): Case {
  const { id, args: names } = renaming
  const { messages, fixtures } = testCase
  return {
    ...mapCalls(testCase, (call) =>
      call.tool === id && call.args ? { ...call, args: renameArguments(call.args, names) } : call,
    ),
    ...(fixtures && {
      fixtures: mapValues(fixtures, (list, tool) => (tool === id ? renameInFixtures(list, names) : list)),
    }),
    // Earlier turns name a tool as the model saw it, and another tool may bear that name in this case.
    ...(messages &&
      (testCase.tools?.includes(id) ?? true) && { messages: messages.map((item) => renameInMessage(item, renaming)) }),
  }
}

function renameInMessage(message: Message, { oldName, newName, args: names }: Renaming): Message {
  const calls = message.tool_calls?.map((call) => {
    if (call.function.name !== oldName) return call
    const sent = call.function.arguments
    const parsed = typeof sent === 'string' ? parseJson(sent) : sent
    const renamed = { ...call.function, name: newName }
    if (isObject(parsed) && Object.keys(parsed).some((key) => own(names, key))) {
      const args = renameKeys(parsed, names)
      renamed.arguments = typeof sent === 'string' ? toJson(args) : args
    }
    return { ...call, function: renamed }
  })
  return calls ? { ...message, tool_calls: calls } : message
}
