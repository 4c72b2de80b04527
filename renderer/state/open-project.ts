import type { OpenProject } from '#shared/api/project'
import { fromJson, toJson } from '#shared/json-text'
import { ask } from '../ui/ask'
import { dismiss, useToasts } from '../ui/toast'
import { choosePath, useApp } from './app'
import { call, onEvent } from './engine'
import { loadKeptWork, writeKeptWork } from './kept-work'
import { NO_PROJECT, useProjectStore } from './project'
import { recoverUnsaved, save, takeUpUnsaved, useSaving } from './saving'

/** In session storage, which each tab has for itself, and which outlasts a reload. */
const SHOWN = 'project'

function show(open: OpenProject | null): void {
  const { dir, project, isTrusted } = open ?? NO_PROJECT
  useProjectStore.setState({ dir, project, isTrusted, kept: loadKeptWork(dir, open?.kept ?? []) })
  useApp.setState({ job: open?.job ?? null })
  sessionStorage.setItem(SHOWN, toJson({ reloading: open?.dir ?? null }))
  document.title = open ? `${projectName()} – Callsheet` : 'Callsheet'
  if (open) recoverUnsaved()
}

export function projectName({ dir, project } = useProjectStore.getState()): string {
  return project.settings.name || (dir?.split(/[/\\]/).at(-1) ?? '')
}

export async function loadAppState(): Promise<void> {
  const { open, ...state } = await call('app.state', fromJson(sessionStorage.getItem(SHOWN) ?? '{}') as object)
  show(open)
  useApp.setState({ ...state, isReady: true })
}

/** False where edits cannot be saved and the user would rather stay. */
export async function mayLeave(): Promise<boolean> {
  const [isSaved, isKept] = [await save(), await writeKeptWork()]
  if (isSaved && isKept) return true
  const choice = await ask({
    title: 'Your latest edits are not saved',
    message: isKept
      ? `${useSaving.getState().error} Callsheet will try them again when you next open this project.`
      : 'They cannot be written to the disk, and will be lost.',
    choices: [{ value: 'leave', label: 'Leave anyway', variant: 'danger' }],
  })
  return choice === 'leave'
}

export async function switchProject(open: () => Promise<OpenProject>): Promise<void> {
  if (await mayLeave()) show(await open())
}

export async function openFolder(): Promise<void> {
  const dir = await choosePath({ mode: 'folder', title: 'Open a project' })
  if (dir) await switchProject(() => call('project.open', { dir }))
}

export async function closeProject(): Promise<void> {
  if (!(await mayLeave())) return
  await call('project.close', {})
  show(null)
  await loadAppState()
}

export function setTrust(isTrusted: boolean): Promise<void> {
  return call('project.trust', { isTrusted })
}

onEvent('trust', ({ isTrusted }) => {
  useProjectStore.setState({ isTrusted })
  if (isTrusted) takeUpUnsaved()
  // An error stays until it is dismissed, but these have just been answered.
  for (const shown of isTrusted ? useToasts.getState() : []) if (shown.code === 'needs-trust') dismiss(shown)
})
