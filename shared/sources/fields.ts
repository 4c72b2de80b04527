// Where each field of a linked tool stands.
import { linkedTools, linkOf, NO_CHANGES, type FieldChange, type SourceChanges } from '../format/link'
import type { Project } from '../format/project'
import { definitionOf, type Tool } from '../format/tool'
import { formatPath, isObject, jsonEqual, own, valueAt, type Json, type JsonObject, type Path } from '../json'
import { toJson } from '../json-text'
import { instructionsField } from './instructions'
import { differences, spelledOut } from './merge'

/** A field that is in none of these states is in step. */
export type FieldState = 'edited' | 'changed' | 'conflict'
export type ToolState = FieldState | 'in-step' | 'removed' | 'unread'

export interface LinkedField extends FieldChange {
  state: FieldState
}

export const STATE_NAMES: Record<ToolState, string> = {
  'in-step': 'Same as the source',
  edited: 'Edited here',
  changed: 'Changed in the source',
  conflict: 'Changed on both sides',
  removed: 'Removed from the source',
  unread: 'Source not read',
}

export function sourceChangesOf({ sourceChanges = NO_CHANGES }: Project): SourceChanges {
  return sourceChanges
}

/** How a tool's definition differs from the one that ships. */
export function definitionDifferences(id: string, shipped: Tool, tool: Tool): FieldChange[] {
  const [theirs, ours] = [shipped, tool].map((each) => ({ ...definitionOf(id, each) }) as JsonObject)
  return differences(theirs, ours).map(({ path, before, after }) => ({
    tool: id,
    path,
    base: before,
    source: before,
    here: after,
  }))
}

/** The fields of one tool that are not in step. It follows the window's edits before the engine has seen them. */
export function fieldsOf(project: Project, id: string): LinkedField[] {
  const [tool, linked] = [own(project.tools, id), linkOf(project, id)]
  if (!tool || !linked) return []
  const { merged, conflicts } = sourceChangesOf(project)
  const valueIn = (version: Tool, path: Path): Json | undefined => valueAt(spelledOut(id, version), path)
  const disputed = conflicts.filter((change) => change.tool === id)
  const open = disputed
    .map((change) => ({ ...change, here: valueIn(tool, change.path), state: 'conflict' as const }))
    .filter(({ path, source, here }) => !jsonEqual(here, source) && !jsonEqual(valueIn(linked.shipped, path), source))
  const edited = definitionDifferences(id, linked.shipped, tool).filter(
    ({ path }) => !open.some((conflict) => startsWith(path, conflict.path)),
  )
  return [
    ...open,
    ...merged.flatMap((change) => (change.tool === id ? { ...change, state: 'changed' as const } : [])),
    ...edited.map((change) => ({ ...change, state: 'edited' as const })),
  ]
}

/** Every linked field that is not in step, tool by tool. */
export function linkedFields(project: Project): LinkedField[] {
  return [
    ...Object.keys(project.links ?? {}).flatMap((linkId) => instructionsOf(project, linkId)),
    ...[...linkedTools(project).keys()].flatMap((id) => fieldsOf(project, id)),
  ]
}

function instructionsOf(project: Project, linkId: string): LinkedField[] {
  const { merged, conflicts } = sourceChangesOf(project)
  const isOwn = ({ tool }: FieldChange): boolean => tool === project.links![linkId]!.from
  const field = instructionsField(project, linkId, conflicts.find(isOwn)?.source as string | undefined)
  const changed = merged.filter(isOwn).map((change) => ({ ...change, state: 'changed' as const }))
  if (!field || field.here === field.source) return changed
  return [...changed, { ...field, state: field.source === field.base ? 'edited' : 'conflict' }]
}

/** The fields that were edited here and are not in the source yet. */
export function editedFields(project: Project): LinkedField[] {
  return linkedFields(project).filter(({ state }) => state === 'edited')
}

/** The state that most needs the user's eye. Undefined for a tool with no link. */
export function toolState(project: Project, id: string): ToolState | undefined {
  const linked = linkOf(project, id)
  if (!linked) return undefined
  const { removed, failures } = sourceChangesOf(project)
  if (removed.includes(id)) return 'removed'
  if (failures.some(({ linkId, file }) => linkId === linked.linkId && [linked.file, linked.link.from].includes(file)))
    return 'unread'
  return fieldsOf(project, id)[0]?.state ?? 'in-step'
}

export function startsWith(path: Path, start: Path): boolean {
  return start.every((key, index) => path[index] === key)
}

/** Such as "description of `filter.city`", with names in backticks. */
export function fieldName([first, ...rest]: Path): string {
  if (first !== 'parameters') return formatPath([first!, ...rest])
  const names: Path = []
  let keywords: Path = []
  for (let index = 0; index < rest.length; index++) {
    if (['properties', '$defs', 'definitions'].includes(String(rest[index])) && index + 1 < rest.length) {
      names.push(rest[++index]!)
      keywords = []
    } else keywords.push(rest[index]!)
  }
  const owner = `\`${names.join('.')}\``
  if (keywords.length === 0) return names.length > 0 ? `parameter ${owner}` : 'parameters'
  return `${formatPath(keywords)} of ${names.length > 0 ? owner : 'the parameters'}`
}

/** A field's value for people to read. A field that is absent is empty. */
export function fieldText(value: Json | undefined): string {
  if (value === undefined) return ''
  return typeof value === 'string' ? value : toJson(value, isObject(value) ? 2 : undefined)
}
