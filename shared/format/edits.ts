import { z } from 'zod'
import { isObject, own } from '../json'
import { entryOf } from '../maps'
import { caseSchema, type Case } from './case'
import { findMistakes } from './check'
import { itemId } from './ids'
import { linkSchema, type Link } from './link'
import { findCase, type Project } from './project'
import { settingsSchema, type Settings } from './settings'
import { SETTINGS_FILE } from './settings-file'
import { suiteFile } from './suite-files'
import { toolSchema, type Tool } from './tool'
import { variantSchema, type Variant } from './variant'

function change<T>(): { before: z.ZodNullable<z.ZodCustom<T>>; after: z.ZodNullable<z.ZodCustom<T>> } {
  return { before: z.custom<T>(isObject).nullable(), after: z.custom<T>(isObject).nullable() }
}

/**
 * One change to one item. `null` stands for an item that does not exist. `before` lets the writer notice that the
 * file changed meanwhile, and makes every edit its own undo. `from` names the item whose comments a new one inherits.
 */
export const editSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('settings'), ...change<Settings>() }),
  z.object({ kind: z.literal('tool'), id: itemId, from: itemId.optional(), ...change<Tool>() }),
  z.object({ kind: z.literal('variant'), id: itemId, from: itemId.optional(), ...change<Variant>() }),
  z.object({ kind: z.literal('link'), id: itemId, from: itemId.optional(), ...change<Link>() }),
  z.object({ kind: z.literal('case'), suite: itemId, index: z.int().optional(), ...change<Case>() }),
  z.object({ kind: z.literal('source'), file: itemId, before: z.string().nullable(), after: z.string().nullable() }),
])

export type Edit = z.infer<typeof editSchema>

export function fileOf(edit: Edit): string {
  switch (edit.kind) {
    case 'settings':
      return SETTINGS_FILE
    case 'case':
      return suiteFile(edit.suite)
    case 'source':
      return edit.file
    default:
      return `${edit.kind}s/${edit.id}.yaml`
  }
}

/** Equal for two edits of the same item. */
export function targetOf(edit: Edit): string {
  return edit.kind === 'case' ? `${fileOf(edit)}#${(edit.before ?? edit.after)?.id}` : fileOf(edit)
}

export const ITEM_SCHEMAS: Record<Exclude<Edit['kind'], 'source'>, z.ZodType<unknown>> = {
  settings: settingsSchema,
  tool: toolSchema,
  variant: variantSchema,
  link: linkSchema,
  case: caseSchema,
}

/** Why an edit would leave its item invalid. */
export function editMistake(edit: Edit): string | undefined {
  if (edit.kind === 'source' || (edit.after === null && edit.kind !== 'settings')) return undefined
  return findMistakes(ITEM_SCHEMAS[edit.kind], edit.after, `The ${edit.kind}`)[0]?.message
}

/** `earlier` and `later` as one list, where `later` is a single edit that carries on the last of `earlier`. */
export function joinEdits(earlier: Edit[], later: Edit[]): Edit[] | undefined {
  const [last, next] = [earlier.at(-1), later[0]]
  if (!last || !next || later.length > 1 || last.after === null || next.after === null) return undefined
  const isContinued = fileOf(last) === fileOf(next) && last.after === next.before
  return isContinued ? earlier.with(-1, { ...last, after: next.after } as Edit) : undefined
}

export function invert(edits: Edit[]): Edit[] {
  return edits.map((edit) => ({ ...edit, before: edit.after, after: edit.before }) as Edit).toReversed()
}

/** Copies each part that it touches once, since an import brings thousands of edits. The other parts keep their identity. */
export function applyEdits(project: Project, edits: Edit[]): Project {
  let { settings } = project
  const parts = new Map<string, Map<string, unknown>>()
  const set = (part: 'tools' | 'variants' | 'links' | 'sources' | 'suites', key: string, value: unknown): void => {
    const items = entryOf(parts, part, () => new Map(Object.entries(project[part] ?? {})))
    if (value === null) items.delete(key)
    else items.set(key, value)
  }
  const suites = new Map<string, { cases: Case[]; ids: Set<string> }>()
  for (const edit of edits) {
    if (edit.kind === 'settings') settings = edit.after ?? settings
    else if (edit.kind === 'source') set('sources', edit.file, edit.after)
    else if (edit.kind !== 'case') set(`${edit.kind}s`, edit.id, edit.after)
    else {
      if (!suites.has(edit.suite)) {
        const cases = [...(own(project.suites, edit.suite) ?? [])]
        suites.set(edit.suite, { cases, ids: new Set(cases.map(({ id }) => id)) })
        set('suites', edit.suite, cases)
      }
      const { cases, ids } = suites.get(edit.suite)!
      const indexOf = (wanted: Case | null): number =>
        wanted && ids.has(wanted.id) ? cases.findLastIndex(({ id }) => id === wanted.id) : -1
      // An edit may be applied a second time, as after a crash, and a rename must not then leave two cases.
      const found = [edit.before, edit.after].map(indexOf).find((index) => index >= 0) ?? -1
      cases.splice(
        found >= 0 ? found : (edit.index ?? cases.length),
        found >= 0 ? 1 : 0,
        ...(edit.after ? [edit.after] : []),
      )
      if (edit.after) ids.add(edit.after.id)
    }
  }
  const copies = Array.from(parts, ([part, items]) => [part, Object.fromEntries(items)])
  return { ...project, settings, ...Object.fromEntries(copies) }
}

export function settingsEdit(project: Project, after: Settings): Edit {
  return { kind: 'settings', before: project.settings, after }
}

export function toolEdit(project: Project, id: string, after: Tool | null, from?: string): Edit {
  return { kind: 'tool', id, from, before: own(project.tools, id) ?? null, after }
}

export function variantEdit(project: Project, id: string, after: Variant | null, from?: string): Edit {
  return { kind: 'variant', id, from, before: own(project.variants, id) ?? null, after }
}

export function linkEdit(project: Project, id: string, after: Link | null): Edit {
  return { kind: 'link', id, before: own(project.links, id) ?? null, after }
}

export function sourceEdit(project: Project, file: string, after: string | null): Edit {
  return { kind: 'source', file, before: own(project.sources, file) ?? null, after }
}

/** Changes, renames or deletes a case that exists. */
export function caseEdit(project: Project, id: string, after: Case | null): Edit {
  const found = findCase(project, id)
  if (!found) throw new Error(`There is no case \`${id}\`.`)
  return { kind: 'case', suite: found.suite, index: found.index, before: found.testCase, after }
}

/** Adds a case at `index`, or at the end of the suite, which is made where it does not exist. */
export function newCaseEdit(suite: string, after: Case, index?: number): Edit {
  return { kind: 'case', suite, index, before: null, after }
}
