import { create } from 'zustand'
import type { AppState, Job, PathRequest, Theme } from '#shared/api/app'
import { askText } from '../ui/ask'
import { call, onEvent } from './engine'

interface AppStore extends Omit<AppState, 'open'> {
  job: Job | null
  isReady: boolean
  isDark: boolean
  /** Goes up whenever a job starts or ends, here or on the command line, so that views of the history know to look again. */
  historyVersion: number
}

const systemDark = matchMedia('(prefers-color-scheme: dark)')

export const useApp = create<AppStore>(() => ({
  isReady: false,
  isDark: systemDark.matches,
  historyVersion: 0,
  host: 'desktop',
  theme: 'system',
  recent: [],
  examples: [],
  projectsDir: '',
  launchError: null,
  job: null,
}))

function applyTheme(): void {
  const { theme, isDark: wasDark } = useApp.getState()
  const isDark = theme === 'system' ? systemDark.matches : theme === 'dark'
  document.documentElement.dataset.theme = isDark ? 'dark' : 'light'
  if (isDark !== wasDark) useApp.setState({ isDark })
}

applyTheme()
systemDark.addEventListener('change', applyTheme)
useApp.subscribe((state, previous) => state.theme === previous.theme || applyTheme())

onEvent('job', ({ job }) =>
  useApp.setState((state) => ({
    job,
    historyVersion: state.historyVersion + Number(!job?.progress !== !state.job?.progress || !job),
  })),
)

onEvent('history', ({ runs }) => {
  if (runs.every(({ status }) => status !== 'running'))
    useApp.setState((state) => ({ historyVersion: state.historyVersion + 1 }))
})

export function useIsBusy(): boolean {
  return useApp((state) => state.job !== null)
}

/** The `version` of a query whose answer comes from the history. */
export function useHistoryVersion(): number {
  return useApp((state) => state.historyVersion)
}

export function setTheme(theme: Theme): Promise<void> {
  useApp.setState({ theme })
  return call('app.setTheme', { theme })
}

/** The system's dialog on the desktop. A browser cannot name paths, so there the user types one. */
export function choosePath(request: PathRequest): Promise<string | null> {
  if (useApp.getState().host === 'desktop') return call('app.choosePath', request)
  const label = request.mode === 'folder' ? 'Folder' : 'File'
  return askText({ title: request.title, label, initial: request.defaultPath, action: 'Choose' })
}
