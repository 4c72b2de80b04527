// The three-way merge of one tool, field by field.
import type { FieldChange } from '../format/link'
import { bodyKindOf, definitionOf, withoutBody, type Tool } from '../format/tool'
import { isObject, jsonEqual, own, withValueAt, type Json, type JsonObject, type Path } from '../json'
import { toJson } from '../json-text'
import { detectMoves } from '../refactor/detect'
import { movedName, moveInSchema, renamesOnly } from '../refactor/parameters'

type Value = Json | undefined
type Sides = Pick<FieldChange, 'base' | 'source' | 'here'>

export interface MergedTool {
  tool: Tool
  /** The next base: the source, except that a conflict keeps its old base until it is settled. */
  shipped: Tool
  merged: FieldChange[]
  conflicts: FieldChange[]
}

export function mergeTool(id: string, base: Tool, source: Tool, here: Tool): MergedTool {
  // A parameter that the source renamed takes its new name first, so that its edits go with it.
  const renames = renamesOnly(detectMoves(base.parameters, source.parameters))
  const renamed = (tool: Tool): Tool =>
    renames.length > 0 && tool.parameters ? { ...tool, parameters: moveInSchema(tool.parameters, renames) } : tool
  const merge = mergeFields(id, renamed(base), source, renamed(here))
  const names = renames.map(({ from, to }): FieldChange => {
    const keys = from.flatMap((_, index) => ['properties', movedName(renames, from.slice(0, index + 1))!])
    return { tool: id, path: ['parameters', ...keys, 'name'], base: from.at(-1), source: to, here: from.at(-1) }
  })
  return { ...merge, merged: [...names, ...merge.merged] }
}

function mergeFields(id: string, base: Tool, source: Tool, here: Tool): MergedTool {
  // A body of another kind, such as fixtures in place of the code, is the project's own.
  const hasOwnBody = bodyKindOf(here) !== bodyKindOf(base)
  const fieldsOf = (tool: Tool): JsonObject => spelledOut(id, hasOwnBody ? withoutBody(tool) : tool) as JsonObject
  const merged: FieldChange[] = []
  const conflicts: FieldChange[] = []
  const before = fieldsOf(here)
  const after = mergeValue({ base: fieldsOf(base), source: fieldsOf(source), here: before }, [], (change, isConflict) =>
    (isConflict ? conflicts : merged).push({ tool: id, ...change }),
  ) as JsonObject
  const tool = [...new Set([...Object.keys(before), ...Object.keys(after)])]
    .filter((key) => toJson(before[key]) !== toJson(after[key]))
    .reduce((result, key) => withValueAt(result, [key], after[key]), here)
  const shipped = conflicts.reduce(
    (result, { path, base: old }) => withValueAt(result, path, old),
    conflicts.length > 0 ? spelledOut(id, source) : source,
  )
  return { tool, shipped, merged, conflicts }
}

/** The tool with no part of its definition left to a default, so that every field has a path. */
export function spelledOut(id: string, tool: Tool): Tool {
  return { ...tool, ...definitionOf(id, tool) }
}

/** The smallest fields in which two values differ. */
export function differences(
  before: Value,
  after: Value,
  path: Path = [],
): { path: Path; before: Value; after: Value }[] {
  if (isSame(before, after, path)) return []
  if (isObject(before) && isObject(after)) {
    const keys = new Set([...Object.keys(before), ...Object.keys(after)])
    return [...keys].flatMap((key) => differences(own(before, key), own(after, key), [...path, key]))
  }
  const lists = [before, after]
  if (!areAlikeLists(lists)) return [{ path, before, after }]
  return lists[0]!.flatMap((item, index) => differences(item, lists[1]![index], [...path, index]))
}

function mergeValue(
  { base, source, here }: Sides,
  path: Path,
  report: (change: Omit<FieldChange, 'tool'>, isConflict: boolean) => void,
): Value {
  if (toJson(base) === toJson(source)) return here
  if (isObject(source) && isObject(here)) {
    const old = isObject(base) ? base : {}
    const entries = mergedKeys(old, source, here).map((key) => {
      const sides = { base: own(old, key), source: own(source, key), here: own(here, key) }
      return [key, mergeValue(sides, [...path, key], report)] as const
    })
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined)) as JsonObject
  }
  const lists = [base, source, here]
  if (areAlikeLists(lists)) {
    return lists[2]!.map((item, index) =>
      mergeValue({ base: lists[0]![index], source: lists[1]![index], here: item }, [...path, index], report)!,
    )
  }
  if (isSame(source, here, path)) return source
  if (isSame(base, source, path)) return here
  const names = lists.map((list) => list ?? [])
  const isMergeable = isSame(base, here, path) || names.every((list) => isRequiredList(list, path))
  report({ path, base, source, here }, !isMergeable)
  if (!isMergeable) return here
  if (isSame(base, here, path)) return source
  const [was, theirs, ours] = names as [Json[], Json[], Json[]]
  return [...new Set([...theirs, ...ours])].filter(
    (name) => !was.includes(name) || (theirs.includes(name) && ours.includes(name)),
  )
}

/** The model reads parameters in order, so the source's order holds unless it was changed here. */
function mergedKeys(base: JsonObject, source: JsonObject, here: JsonObject): string[] {
  const keysIn = (one: JsonObject, other: JsonObject): string[] =>
    Object.keys(one).filter((key) => Object.hasOwn(other, key))
  const sides = jsonEqual(keysIn(base, here), keysIn(here, base)) ? [source, here] : [here, source]
  return [...new Set(sides.flatMap((side) => Object.keys(side)))]
}

/** Lists of schemas, such as `anyOf`, whose items can be paired by position. */
function areAlikeLists(lists: Value[]): lists is JsonObject[][] {
  const [first] = lists
  return lists.every((list) => Array.isArray(list) && list.length === (first as Json[]).length && list.every(isObject))
}

function isRequiredList(value: Value, path: Path): value is Json[] {
  return path.at(-1) === 'required' && Array.isArray(value)
}

/** `required` is a set, and an empty one is as good as none. */
function isSame(left: Value, right: Value, path: Path): boolean {
  const [one, other] = [left ?? [], right ?? []]
  return isRequiredList(one, path) && isRequiredList(other, path)
    ? jsonEqual(one.toSorted(), other.toSorted())
    : jsonEqual(left, right)
}
