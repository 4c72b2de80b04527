import type { Found } from '#shared/import/found'
import type { ImportPlan } from '#shared/import/plan'
import type { ReadOptions, Source } from '#shared/import/source'
import type { Workspace } from '../workspace/workspace'

export class ImportOperations {
  constructor(private readonly workspace: Workspace) {}

  /** Changes nothing: the user chooses what comes in, and `planImport` makes the edits. */
  async read(source: Source, options: ReadOptions, signal?: AbortSignal): Promise<Found> {
    return (await import('../import/read')).readSource(this.workspace, source, options, signal)
  }

  save({ edits }: ImportPlan): void {
    this.workspace.save(edits)
  }
}
