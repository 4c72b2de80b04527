import { create } from 'zustand'
import { useShallow } from 'zustand/react/shallow'
import type { Project } from '#shared/format/project'
import { fromJson, toJson } from '#shared/json-text'

interface ProjectStore {
  /** Null on the welcome screen. */
  dir: string | null
  /** The files, with the edits that are not saved yet applied. */
  project: Project
  isTrusted: boolean
}

export const NO_PROJECT: ProjectStore = {
  dir: null,
  project: { settings: { version: 1 }, tools: {}, suites: {}, variants: {}, sources: {}, problems: [] },
  isTrusted: false,
}

export const useProjectStore = create<ProjectStore>(() => NO_PROJECT)

/** Select the least that is needed, and no new object: the project changes with every keystroke. */
export function useProject<T>(select: (project: Project) => T): T {
  return useProjectStore((state) => select(state.project))
}

export function useToolIds(): string[] {
  return useProject(useShallow((project) => Object.keys(project.tools).sort()))
}

export function currentProject(): Project {
  return useProjectStore.getState().project
}

/** The key under which the window keeps something about the open project in local storage. */
function storageKey(name: string): string {
  return `${name}:${useProjectStore.getState().dir}`
}

export function recall<T>(name: string): T | undefined {
  return (fromJson(localStorage.getItem(storageKey(name)) ?? 'null') as T | null) ?? undefined
}

export function remember(name: string, value: unknown): void {
  try {
    if (value === undefined) localStorage.removeItem(storageKey(name))
    else localStorage.setItem(storageKey(name), toJson(value))
  } catch {
    // A value past the storage's quota must not block the edit that it would have backed up.
    localStorage.removeItem(storageKey(name))
  }
}

/** Calls `reset` whenever another project is opened, or none. */
export function onProjectSwitch(reset: () => void): void {
  useProjectStore.subscribe((state, previous) => state.dir === previous.dir || reset())
}

/** How long typing must pause before work on the whole project, such as the lint, follows it. */
const SETTLE_MS = 200

const useSettled = create<{ project: Project }>(() => NO_PROJECT)
let settling: number | undefined
useProjectStore.subscribe(({ dir }, previous) => {
  const settle = (): void => useSettled.setState({ project: currentProject() })
  clearTimeout(settling)
  if (dir === previous.dir) settling = setTimeout(settle, SETTLE_MS)
  else settle()
})

/** Like `useProject`, but it keeps still while the user types. */
export function useSettledProject<T>(select: (project: Project) => T): T {
  return useSettled((state) => select(state.project))
}
