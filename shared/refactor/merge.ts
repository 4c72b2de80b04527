import { expectedTools, type Case } from '../format/case'
import { applyEdits, fileOf, targetOf, type Edit } from '../format/edits'
import type { Project } from '../format/project'
import { isObject, jsonEqual, own, type Path } from '../json'
import { toJson } from '../json-text'
import { memoize } from '../maps'
import { detectChanges } from './detect'
import { followInBody, followInCase, followInVariant, referenceEdits } from './references'
import { moveInSchema, renamesOnly } from './parameters'

export type Side = 'mine' | 'theirs'

/** A three-way merge, key by key. Where both sides changed one value, `prefer` wins and the path is listed. */
export function mergeValues<T>(base: T, mine: T, theirs: T, prefer: Side = 'mine'): { value: T; conflicts: Path[] } {
  const conflicts: Path[] = []
  const merge = (old: unknown, left: unknown, right: unknown, path: Path): unknown => {
    if (toJson(old) === toJson(right)) return left
    if (toJson(old) === toJson(left) || jsonEqual(left, right)) return right
    if (isObject(left) && isObject(right) && (old === undefined || isObject(old))) {
      const hasOwnOrder = toJson(Object.keys(left)) !== toJson(Object.keys(old ?? {}))
      const keys = Object.keys(hasOwnOrder ? { ...left, ...right } : { ...right, ...left })
      const entries = keys.map((key) => [key, merge(own(old, key), own(left, key), own(right, key), [...path, key])])
      return Object.fromEntries(entries.filter(([, value]) => value !== undefined))
    }
    const [was = [], ours = [], others = []] = [old, left, right] as (unknown[] | undefined)[]
    if (path.at(-1) === 'required' && [was, ours, others].every(Array.isArray))
      return [...new Set([...ours, ...others])].filter(
        (key) => !was.includes(key) || (ours.includes(key) && others.includes(key)),
      )
    conflicts.push(path)
    return prefer === 'mine' ? left : right
  }
  return { value: merge(base, mine, theirs, []) as T, conflicts }
}

const byId = memoize((cases: Case[]) => new Map(cases.map((testCase) => [testCase.id, testCase])))

/** The item that an edit is about, as a project has it. */
function itemOf(project: Project, edit: Edit): unknown {
  if (edit.kind === 'settings') return project.settings
  // Only code that a tool names is in the project. The writer checks any other file.
  if (edit.kind === 'source') return own(project.sources, edit.file) ?? edit.before
  if (edit.kind !== 'case') return own<unknown>(project[`${edit.kind}s`], edit.id)
  const cases = byId(own(project.suites, edit.suite) ?? [])
  return cases.get(edit.before?.id ?? '') ?? cases.get(edit.after?.id ?? '')
}

/** Edits that were made on another version of the project, made again on this one. `conflicts` lists files. */
export function rebaseEdits(project: Project, edits: Edit[], prefer?: Side): { edits: Edit[]; conflicts: string[] } {
  const conflicts = new Set<string>()
  const drafted = new Map<string, unknown>()
  const rebased = edits.flatMap((edit) => {
    const before = (drafted.has(targetOf(edit)) ? drafted.get(targetOf(edit)) : itemOf(project, edit)) ?? null
    const merged = mergeValues<unknown>(edit.before, edit.after, before, prefer)
    if (merged.conflicts.length > 0) conflicts.add(fileOf(edit))
    const next = { ...edit, before, after: merged.value } as Edit
    drafted.set(targetOf(edit), null).set(targetOf({ ...next, before: next.after ?? edit.before } as Edit), next.after)
    return toJson(before) === toJson(next.after) ? [] : [next]
  })
  return { edits: rebased, conflicts: [...conflicts] }
}

/**
 * As `rebaseEdits`, for edits that fit the project as it was `then`: they first follow the tools and parameters that
 * were renamed since. A case that would be left without its tool is a conflict.
 */
export function replayEdits(then: Project, now: Project, edits: Edit[]): ReturnType<typeof rebaseEdits> {
  const changes = detectChanges(then, now)
  const follow = (edit: Edit): Edit => {
    const both = <T>(old: { before: T | null; after: T | null }, map: (item: T) => T): typeof old => ({
      before: old.before && map(old.before),
      after: old.after && map(old.after),
    })
    if (edit.kind === 'case')
      return { ...edit, ...both(edit, (item) => followInCase(item, changes, then.tools) ?? item) }
    if (edit.kind === 'variant') return { ...edit, ...both(edit, (item) => followInVariant(item, changes, then.tools)) }
    const change = edit.kind === 'tool' && changes.find(({ id }) => id === edit.id)
    if (!change || change.newId === null) return edit
    const moves = renamesOnly(change.moves)
    const items = both(edit, (tool) => ({
      ...followInBody(tool, moves),
      ...(tool.parameters && { parameters: moveInSchema(tool.parameters, moves) }),
    }))
    return { ...edit, id: change.newId, ...items }
  }
  const rebased = rebaseEdits(now, changes.length > 0 ? edits.map(follow) : edits)
  const next = applyEdits(now, rebased.edits)
  // What was written since must follow the renames that these edits make.
  const touched = new Set(rebased.edits.map(targetOf))
  const made = detectChanges(now, next).map((change) => ({ ...change, moves: renamesOnly(change.moves) }))
  const later = referenceEdits(now, made).filter((edit) => !touched.has(targetOf(edit)))
  const isOrphan = (edit: Edit): boolean =>
    edit.kind === 'case' &&
    expectedTools(edit.after ?? { id: '' }).some((id) => !own(next.tools, id) && own(then.tools, id))
  const stranded = [...rebased.edits.filter(isOrphan), ...later.filter(({ after }) => after === null)]
  return {
    edits: [...rebased.edits, ...later],
    conflicts: [...new Set([...rebased.conflicts, ...stranded.map(fileOf)])],
  }
}
