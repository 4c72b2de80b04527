import type { Applied, ApplyPlan, ApplyRequest } from '#shared/api/apply'
import { UserError } from '#shared/errors'
import { lastRecord, summaryOf } from '../apply/journal'
import type { Plan } from '../apply/plan'
import type { Workspace } from '../workspace/workspace'
import { guarded, refuseMistakes } from './guard'

/** Writing the project's wording back into the user's source. */
export class ApplyOperations {
  #plan: Plan | undefined

  constructor(private readonly workspace: Workspace) {}

  /** Works out the patch, and tries it in a temporary copy. Nothing of the user's is written. */
  async plan(request: ApplyRequest, signal?: AbortSignal): Promise<ApplyPlan> {
    const { workspace } = this
    const variants = typeof request.variant === 'string' ? [request.variant] : []
    const plan = async (): Promise<Plan> => {
      if (!workspace.project.links)
        throw new UserError('No tool is linked. Link some with `callsheet import --from PATH`.')
      workspace.requireTrust('write to its sources')
      return (await import('../apply/plan')).planApply(workspace, request, signal)
    }
    this.#plan = await guarded(workspace, { variants, cases: false }, plan).catch((error: unknown) => {
      throw signal?.aborted ? new UserError('Stopped. Nothing was written.') : error
    })
    return this.#plan.report
  }

  /** Writes the plan that the user has seen, or nothing. */
  async write(id: string, signal?: AbortSignal): Promise<Applied> {
    const plan = this.#plan
    if (plan?.report.id !== id) throw new UserError('This patch is out of date. Nothing was written.')
    if (plan.changes.length === 0) throw new UserError('There is nothing to write.')
    this.workspace.requireTrust('write to its sources')
    this.#plan = undefined
    return (await import('../apply/apply')).applyPlan(this.workspace, plan, signal)
  }

  /** The apply that `undo` would take back. */
  last(): Applied | null {
    const record = lastRecord(this.workspace.dir, 'proven')
    return record ? summaryOf(record) : null
  }

  async undo(at?: string): Promise<Applied> {
    const { workspace } = this
    if (at !== undefined && at !== this.last()?.at) throw new UserError('That apply is no longer the last one.')
    workspace.requireTrust('write to its sources')
    workspace.refresh()
    refuseMistakes(workspace, { cases: false })
    return (await import('../apply/apply')).undoApply(workspace)
  }
}
