import type { SyncReport, SyncRequest } from '#shared/api/sources'
import { sourceChangesOf } from '#shared/sources/fields'
import type { Follower } from '../sources/follow'
import type { Workspace } from '../workspace/workspace'
import { refuseMistakes } from './guard'
import { hasSources, readSources, recoverFromCrash } from './source-guard'

/** Keeping the project in step with the user's own source. */
export class SourceOperations {
  #follower: Promise<Follower> | undefined
  #isFollowing = false

  constructor(private readonly workspace: Workspace) {}

  /** Reads every source, the servers too, and saves what merges. */
  async sync(request: SyncRequest, signal?: AbortSignal): Promise<SyncReport> {
    const { workspace } = this
    workspace.refresh()
    await readSources(workspace, { servers: 'all', force: request.force, signal })
    // A file that cannot be read would not follow a rename. A tool whose module is gone is for the report to name.
    const { failures, removed } = sourceChangesOf(workspace.project)
    if (failures.length + removed.length === 0)
      refuseMistakes(workspace, { variants: Object.keys(workspace.project.variants), cases: true })
    return (await import('../sources/sync')).syncSources(workspace, request)
  }

  /** Until it is stopped, the project follows the linked files as they change. */
  follow(): () => Promise<void> {
    this.#isFollowing = true
    this.look()
    return async () => {
      this.#isFollowing = false
      await (await this.#follower)?.stop()
    }
  }

  /** While the sources are followed, reads those that have changed. */
  look(): void {
    if (!this.#isFollowing || !hasSources(this.workspace.project)) return
    void this.#follower?.then((follower) => follower.look())
    this.#follower ??= recoverFromCrash(this.workspace)
      .catch(() => {})
      .then(async () => (await import('../sources/follow')).followSources(this.workspace))
  }
}
