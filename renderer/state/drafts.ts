import { create } from 'zustand'
import { own, withValueAt } from '#shared/json'
import { onProjectSwitch, recall, remember } from './project'

/** Text that cannot be saved as it stands, such as half-typed JSON. It outlives the page and the window. */
const useDrafts = create<Record<string, string>>(() => ({}))
onProjectSwitch(() => useDrafts.setState(recall<Record<string, string>>('drafts') ?? {}, true))

export function useDraft(key: string): string | undefined {
  return useDrafts((drafts) => own(drafts, key))
}

export function draftOf(key: string): string | undefined {
  return own(useDrafts.getState(), key)
}

export function setDraft(key: string, text: string | undefined): void {
  if (draftOf(key) === text) return
  useDrafts.setState(withValueAt(useDrafts.getState(), [key], text), true)
  remember('drafts', useDrafts.getState())
}
