import { watch } from 'chokidar'
import { dirname, resolve } from 'node:path'
import { serverOf } from '#shared/format/link'
import { MODULE_FILE } from '#shared/import/source'
import type { Workspace } from '../workspace/workspace'
import { locate } from './locations'
import { readerOf } from './reader'

/** Long enough for a save of several files, or a checkout, to end. */
const SETTLE_MS = 200
/** A module may write a file as it loads, and each reading would then bring on the next. */
const MOST_ECHOES = 2
const ECHO_MS = 1000

export interface Follower {
  /** Reads what has changed, soon. */
  look(): void
  stop(): Promise<void>
}

/** Keeps `workspace.project` up with the linked files. Folders are watched, so a file that comes back is seen too. */
export function followSources(workspace: Workspace): Follower {
  const reader = readerOf(workspace)
  const abort = new AbortController()
  const watched = new Set<string>()
  const watcher = watch([], { ignoreInitial: true, depth: 0, ignored: /[/\\](node_modules|\.git|\.callsheet)$/ })
  let timer: NodeJS.Timeout | undefined
  let echoes = 0
  let quietFrom = 0

  const read = async (): Promise<void> => {
    echoes++
    quietFrom = Infinity
    // What goes wrong in a source is part of its reading. Anything else shows at the next run, which reads again.
    await reader.refresh({ signal: abort.signal }).catch(() => {})
    quietFrom = Date.now() + ECHO_MS
    if (abort.signal.aborted) return
    const places = Object.values(workspace.project.links ?? {}).flatMap(({ from }) =>
      serverOf(from) === undefined ? locate(workspace.dir, from) : [],
    )
    const folders = [
      ...places.map(({ kind, path }) => (kind === 'folder' ? path : dirname(path))),
      ...reader.cache.inputs().map((path) => dirname(path)),
    ].filter((folder) => !watched.has(folder))
    for (const folder of folders) watched.add(folder)
    watcher.add(folders)
    // A change made before these folders were watched would be missed.
    if (folders.length > 0) look()
  }
  const look = (): void => {
    clearTimeout(timer)
    timer = setTimeout(() => void read(), SETTLE_MS)
  }
  watcher.on('error', () => {})
  watcher.on('all', (_event, path) => {
    const isLinked = Object.values(workspace.project.links ?? {}).some(
      ({ from }) => resolve(workspace.dir, from) === path,
    )
    if (isLinked || MODULE_FILE.test(path) || Date.now() > quietFrom) echoes = 0
    if (echoes <= MOST_ECHOES) look()
  })
  void read()
  return {
    look,
    stop() {
      abort.abort()
      clearTimeout(timer)
      return watcher.close()
    },
  }
}
