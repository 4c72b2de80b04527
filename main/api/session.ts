import { realpathSync } from 'node:fs'
import { basename } from 'node:path'
import type { Job, MenuItem, PathRequest, Theme } from '#shared/api/app'
import type { AppEvent } from '#shared/api/contract'
import type { InputOf, OutputOf, Procedure } from '#shared/api/procedure'
import type { OpenProject } from '#shared/api/project'
import { messageOf, UserError } from '#shared/errors'
import { watchHistory, type HistoryWatch } from '../history/watch'
import { watchProject } from '../project/watch'
import type { RunControl } from '../runs/run'
import { KeyStore, type Cipher } from '../system/key-store'
import { readPreferences, updatePreferences } from '../system/preferences'
import { Workspace } from '../workspace/workspace'
import { ResultBoard } from './result-board'

const MOST_RECENT = 12
/** Progress reaches the window at most this often. */
const PROGRESS_MS = 200

/** What only the desktop can do. In a browser there is none. */
export interface Desktop {
  choosePath(request: PathRequest): Promise<string | null>
  setMenu(items: MenuItem[]): void
  setTheme(theme: Theme): void
  close(): void
  /** The system's key store, where there is one. */
  cipher(): Cipher | undefined
}

export type Handlers<Procedures extends Record<string, Procedure>> = {
  [Name in keyof Procedures]: (
    input: InputOf<Procedures[Name]>,
    session: Session,
  ) => OutputOf<Procedures[Name]> | Promise<OutputOf<Procedures[Name]>>
}

interface Open {
  workspace: Workspace
  board: ResultBoard
  stopWatching: () => Promise<void>
  runs: HistoryWatch
}

/** What one window works on: the open project and the task under way. */
export class Session {
  readonly emit: (event: AppEvent) => void
  readonly desktop: Desktop | undefined
  readonly keys: KeyStore
  job: Job | null = null
  launchError: string | null = null
  #open: Open | undefined
  #running: { abort: AbortController; ended: Promise<unknown> } | undefined

  constructor(emit: (event: AppEvent) => void, desktop?: Desktop) {
    this.emit = emit
    this.desktop = desktop
    this.keys = new KeyStore(() => desktop?.cipher())
  }

  get workspace(): Workspace {
    return this.#requireOpen().workspace
  }

  get board(): ResultBoard {
    return this.#requireOpen().board
  }

  get openProject(): OpenProject | null {
    if (!this.#open) return null
    const { dir, project, isTrusted } = this.workspace
    return { dir, project, isTrusted }
  }

  /** Opens the project named at launch, or else the one that was open last. */
  async launch(dir: string | undefined): Promise<void> {
    try {
      const target = dir ?? readPreferences().lastOpen
      if (target) await this.open(target)
    } catch (error) {
      this.launchError = messageOf(error)
    }
  }

  async open(dir: string): Promise<OpenProject> {
    const workspace: Workspace = new Workspace(dir, {
      isTrusted: false,
      storedKey: (name) => this.keys.get(workspace.dir, name),
    })
    workspace.isTrusted = readPreferences().trusted.includes(realpathSync(workspace.dir))
    await this.close()
    const board = new ResultBoard(workspace, (changes) => this.emit({ type: 'results', ...changes }))
    const runs = watchHistory(workspace.history, (records, isOutside) => {
      this.emit({ type: 'history', runs: records })
      if (isOutside) board.reload()
    })
    this.#open = { workspace, board, runs, stopWatching: watchProject(workspace.folder, () => this.announceProject()) }
    this.launchError = null
    const entry = { dir: workspace.dir, name: workspace.project.settings.name ?? basename(workspace.dir) }
    updatePreferences(({ recent }) => ({
      recent: [entry, ...recent.filter((other) => other.dir !== entry.dir)].slice(0, MOST_RECENT),
      lastOpen: entry.dir,
    }))
    return this.openProject!
  }

  setTrust(isTrusted: boolean): void {
    const dir = realpathSync(this.workspace.dir)
    updatePreferences(({ trusted }) => ({
      trusted: [...trusted.filter((other) => other !== dir), ...(isTrusted ? [dir] : [])],
    }))
    this.workspace.isTrusted = isTrusted
    if (!isTrusted) void this.workspace.bodies.close()
  }

  /** Tells the window of a change to the files that it did not make itself. */
  announceProject(): void {
    this.emit({ type: 'project', project: this.workspace.project })
    this.board.review()
  }

  announceRuns(): void {
    this.#open?.runs.check()
  }

  /** Runs a long task, one at a time, with its progress in the status bar. */
  async runJob<T>(title: string, task: (control: RunControl) => Promise<T>): Promise<T> {
    if (this.job)
      throw new UserError(`${this.job.title} is still under way. Stop it, or wait for it to end.`, { code: 'busy' })
    if (this.workspace.folder.refresh()) this.announceProject()
    const job: Job = { title, progress: null }
    const abort = new AbortController()
    let timer: NodeJS.Timeout | undefined
    const announce = (): void => {
      timer = undefined
      this.emit({ type: 'job', job: this.job })
    }
    this.job = job
    announce()
    try {
      const ended = task({
        signal: abort.signal,
        onProgress: (progress) => {
          job.progress = progress
          timer ??= setTimeout(announce, PROGRESS_MS)
        },
      })
      this.#running = { abort, ended }
      return await ended
    } finally {
      clearTimeout(timer)
      this.job = null
      this.#running = undefined
      this.#open?.board.flush()
      this.#open?.workspace.history.releaseRuns()
      this.announceRuns()
      announce()
    }
  }

  async stopJob(): Promise<void> {
    const running = this.#running
    running?.abort.abort()
    await running?.ended.catch(() => {})
  }

  async close(): Promise<void> {
    await this.stopJob()
    const open = this.#open
    this.#open = undefined
    open?.board.flush()
    open?.runs.stop()
    await open?.stopWatching()
    await open?.workspace.close()
  }

  #requireOpen(): Open {
    if (!this.#open) throw new UserError('No project is open.', { code: 'no-project' })
    return this.#open
  }
}
