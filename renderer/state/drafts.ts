import type { JsonObject } from '#shared/json'
import { toJson } from '#shared/json-text'
import { mergeValues } from '#shared/refactor/merge'
import { recall, recallBase, remember, useProjectStore } from './project'
import { askForSide } from './saving'

/** A draft is text that cannot be saved as it stands, such as half-typed JSON. */
export function useDraft(path: string): string | undefined {
  return useProjectStore(() => draftOf(path))
}

export function draftOf(path: string): string | undefined {
  return recall<string>(`draft:${path}`)
}

/** What the draft is an edit of. */
export function baseOfDraft<T>(path: string): T | undefined {
  return recallBase<T>(`draft:${path}`)
}

/** `current` becomes the base of a new draft. One that goes on keeps its own. */
export function setDraft(path: string, text: string, current: unknown): void {
  remember(`draft:${path}`, text, baseOfDraft(path) ?? current)
}

export function dropDraft(path: string): void {
  remember(`draft:${path}`, undefined)
}

/** Ends a draft that now reads as `typed`. What others changed while it was open is kept, or the user picks a side. */
export async function finishDraft(
  path: string,
  typed: JsonObject,
  current: JsonObject,
  onChange: (value: JsonObject) => void,
): Promise<void> {
  const base = baseOfDraft<JsonObject>(path) ?? current
  const side = mergeValues(base, typed, current).conflicts.length > 0 ? await askForSide('The schema') : 'mine'
  if (side === null) return
  const { value } = mergeValues(base, typed, current, side)
  dropDraft(path)
  if (toJson(value) !== toJson(current)) onChange(value)
}
