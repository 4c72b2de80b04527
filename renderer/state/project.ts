import { create } from 'zustand'
import { useShallow } from 'zustand/react/shallow'
import type { Kept } from '#shared/api/project'
import type { Project } from '#shared/format/project'

interface ProjectStore {
  /** Null on the welcome screen. */
  dir: string | null
  /** The files, with the edits that are not saved yet applied. */
  project: Project
  isTrusted: boolean
  /** By name. `kept-work.ts` keeps these on disk. */
  kept: Map<string, Kept>
}

export const NO_PROJECT: ProjectStore = {
  dir: null,
  project: { settings: { version: 1 }, tools: {}, suites: {}, variants: {}, sources: {}, problems: [] },
  isTrusted: false,
  kept: new Map(),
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

export function recall<T>(name: string): T | undefined {
  return useProjectStore.getState().kept.get(name)?.value as T | undefined
}

export function recallBase<T>(name: string): T | undefined {
  return useProjectStore.getState().kept.get(name)?.base as T | undefined
}

/** Keeps something about the open project through a restart, with the version it is based on. Undefined forgets it. */
export function remember(name: string, value: unknown, base?: unknown): void {
  const { dir, kept } = useProjectStore.getState()
  if (dir !== null && (value !== recall(name) || base !== recallBase(name)))
    useProjectStore.setState({ kept: new Map(kept).set(name, { name, value, base }) })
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
