import { watch } from 'chokidar'
import { relative, resolve, sep } from 'node:path'
import { SETTINGS_FILE } from '#shared/format/settings-file'
import type { ProjectFolder } from './folder'
import { isPassedOver, ITEM_FOLDERS, STRAY_SETTINGS_FILE } from './listing'

/** Long enough for an editor's or git's burst of writes to end. */
const SETTLE_MS = 80

/** Refreshes the folder when its files change from outside. Returns the way to stop. */
export function watchProject(folder: ProjectFolder, onChange: () => void): () => Promise<void> {
  const fromRoot = (path: string): string => relative(folder.dir, path).replaceAll(sep, '/')
  const sourceAt = (path: string): string | undefined =>
    folder.codeFiles.find((file) => resolve(folder.dir, file) === resolve(path))
  const isWatched = (path: string): boolean => {
    const [top = '', ...inside] = fromRoot(path).split('/')
    const isOwn = ['', SETTINGS_FILE, STRAY_SETTINGS_FILE, ...ITEM_FOLDERS].includes(top) && !inside.some(isPassedOver)
    return isOwn || sourceAt(path) !== undefined
  }
  const watcher = watch(folder.dir, { ignoreInitial: true, ignored: (path) => !isWatched(path) })
  const watchSources = (): unknown =>
    watcher.add(folder.codeFiles.filter((file) => !file.startsWith('tools/')).map((file) => resolve(folder.dir, file)))

  const touched = new Set<string>()
  let timer: NodeJS.Timeout | undefined
  const refresh = (paths?: string[]): void => {
    if (folder.refresh(paths)) onChange()
    watchSources()
  }
  watcher.on('all', (_event, path) => {
    touched.add(sourceAt(path) ?? fromRoot(path))
    clearTimeout(timer)
    timer = setTimeout(() => {
      refresh([...touched])
      touched.clear()
    }, SETTLE_MS)
  })
  // Catches what changed between reading the folder and watching it.
  watcher.on('ready', () => refresh())
  // Without a watcher the project still works: every save and run reads the files again.
  watcher.on('error', () => {})
  return () => {
    clearTimeout(timer)
    return watcher.close()
  }
}
