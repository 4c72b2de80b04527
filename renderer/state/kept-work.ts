import type { Kept } from '#shared/api/project'
import { messageOf } from '#shared/errors'
import type { Project } from '#shared/format/project'
import { isObject, jsonEqual, own, parseJson } from '#shared/json'
import { detectChanges } from '#shared/refactor/detect'
import { toast } from '../ui/toast'
import { call, onEvent } from './engine'
import { remember, useProjectStore } from './project'

/** The entries as the engine has them. Those of the store that differ are still to be written. */
let onDisk = new Map<string, Kept>()
let writing = Promise.resolve(true)

function unwritten(): Kept[] {
  const entries = [...useProjectStore.getState().kept.values()].filter((entry) => entry !== onDisk.get(entry.name))
  // Removals come last, so that a crash while work changes its name leaves two copies and never none.
  return entries.sort((left, right) => Number(left.value === undefined) - Number(right.value === undefined))
}

export function isWorkKept(): boolean {
  return unwritten().length === 0
}

/** Writes all that has changed in one call, so that no edit waits behind a backlog. Resolves to false where that fails. */
export function writeKeptWork(): Promise<boolean> {
  writing = writing.then(async () => {
    try {
      // Another project may open, with a map of its own, while the engine writes.
      const [written, entries] = [onDisk, unwritten()]
      if (entries.length > 0) await call('project.keep', { entries })
      for (const entry of entries) written.set(entry.name, entry)
      return true
    } catch (error) {
      toast(`Drafts cannot be kept. ${messageOf(error)}`, { tone: 'danger' })
      return false
    }
  })
  return writing
}

/** What the store starts with when a project opens. */
export function loadKeptWork(dir: string | null, entries: Kept[]): Map<string, Kept> {
  onDisk = new Map(entries.map((entry) => [entry.name, entry]))
  return new Map([...leftInLocalStorage(dir).map((entry) => [entry.name, entry] as const), ...onDisk])
}

/** Version 0.1 kept work in local storage, under `NAME:FOLDER`. It leaves there once it is on disk. */
function leftInLocalStorage(dir: string | null): Kept[] {
  const keys = Object.keys(localStorage).filter((key) => key.endsWith(`:${dir}`))
  setTimeout(async () => {
    if ((await writeKeptWork()) && useProjectStore.getState().dir === dir)
      for (const key of keys) localStorage.removeItem(key)
  })
  return keys.flatMap((key): Kept[] => {
    const [name, value] = [key.slice(0, -`:${dir}`.length), parseJson(localStorage.getItem(key)!)]
    if (name !== 'drafts' || !isObject(value)) return [{ name, value }]
    const paths = Object.keys(value).filter((path) => !path.endsWith('#base'))
    return paths.map((path) => ({ name: `draft:${path}`, value: value[path], base: own(value, `${path}#base`) }))
  })
}

onEvent('kept', ({ entry }) => {
  onDisk.set(entry.name, entry)
  useProjectStore.setState(({ kept }) => ({ kept: new Map(kept).set(entry.name, entry) }))
})

/** Where the name of an entry holds the ID of its tool, or of its variant. */
const TOOL_ID =
  /(?<=^body:).+(?=:\w+$)|(?<=^try:).+|(?<=^draft:(tools|variants\/[^/]+)\/)[^/]+(?=\.(schema\.json|zod|yaml)$)/
const VARIANT_ID = /(?<=^draft:variants\/)[^/]+(?=\/|\.yaml$)/

/** Work goes with a tool or variant that is renamed, whether here, in another tab, by an undo or by hand. */
function followRenames(before: Project, after: Project): void {
  const newToolId = (id: string): string | null | undefined =>
    detectChanges(before, after).find((change) => change.id === id)?.newId
  const newVariantId = (id: string): string | undefined =>
    Object.keys(after.variants).find(
      (other) => !own(before.variants, other) && jsonEqual(after.variants[other], before.variants[id]),
    )
  const isGone = (part: 'tools' | 'variants', id: string): boolean =>
    Boolean(own<object>(before[part], id) && !own<object>(after[part], id))
  for (const entry of useProjectStore.getState().kept.values()) {
    const name = entry.name
      .replace(TOOL_ID, (id) => (isGone('tools', id) && newToolId(id)) || id)
      .replace(VARIANT_ID, (id) => (isGone('variants', id) && newVariantId(id)) || id)
    if (name === entry.name || entry.value === undefined) continue
    remember(name, entry.value, entry.base)
    remember(entry.name, undefined)
  }
}

useProjectStore.subscribe(({ dir, project, kept }, previous) => {
  if (kept !== previous.kept) void writeKeptWork()
  if (dir === previous.dir && project !== previous.project) followRenames(previous.project, project)
})
