import type { DraftBudget } from '#shared/draft/plan'
import { draftsLeft, type Drafting, type DraftReport } from '#shared/draft/report'
import type { DraftLimits, DraftRequest } from '#shared/draft/request'
import { UserError } from '#shared/errors'
import { isResumable, type RunRecord } from '#shared/runs/record'
import { suggest } from '#shared/text'
import type { Workspace } from '../workspace/workspace'
import { guarded } from './guard'
import type { Control } from './runs'

type Ended = Promise<{ record: RunRecord; report: DraftReport }>

/** Having a model draft cases, and accepting them. */
export class DraftOperations {
  constructor(private readonly workspace: Workspace) {}

  /** Sends nothing to a model. */
  budget(request: DraftRequest): Promise<DraftBudget> {
    return this.#guarded(request, async () => (await import('../draft/draft')).draftBudget(this.workspace, request))
  }

  start(request: DraftRequest, control: Control): Ended {
    return this.#guarded(request, async () =>
      (await import('../draft/draft')).startDrafting(this.workspace, request, control),
    )
  }

  /** By default, the last drafting that has drafts left to write. */
  resume(runId: number | undefined, limits: DraftLimits, control: Control): Ended {
    return this.#guarded({}, async () => {
      const isUnfinished = ({ id, kind, status }: RunRecord): boolean =>
        kind === 'draft' && status !== 'running' && draftsLeft(this.result(id)) > 0
      const id = runId ?? this.workspace.history.runs().find(isUnfinished)?.id
      if (id === undefined) throw new UserError('There is no drafting to resume: none is incomplete.')
      return (await import('../draft/draft')).resumeDrafting(this.workspace, this.result(id), limits, control)
    })
  }

  result(runId: number): Drafting {
    const { history } = this.workspace
    const record = history.run(runId)
    if (record.kind !== 'draft') {
      const advice = isResumable(record) ? ` To finish it: callsheet run --resume ${runId}` : ''
      throw new UserError(`Run ${runId} holds no drafts.${advice}`)
    }
    return { record, report: history.report(runId) }
  }

  /** Adds a run's drafts to the project: these, or all that are not set aside. `known` counts those that it held already. */
  accept(runId: number, wanted?: string[]): Promise<{ added: number; known: number; setAside: number }> {
    return this.#guarded({}, async () => {
      const drafts = this.result(runId).report?.drafts ?? []
      if (drafts.length === 0) throw new UserError(`Run ${runId} holds no drafts.`)
      const ids = drafts.map((draft) => draft.case.id)
      const unknown = wanted?.find((id) => !ids.includes(id))
      if (unknown !== undefined)
        throw new UserError(`Run ${runId} has no draft \`${unknown}\`.${suggest(unknown, ids)}`)
      const chosen = drafts.filter((draft) => wanted?.includes(draft.case.id) ?? !draft.doubt)
      const edits = (await import('#shared/draft/accept')).acceptEdits(this.workspace.project, chosen)
      this.workspace.save(edits)
      const added = edits.filter((edit) => edit.before === null).length
      return { added, known: chosen.length - added, setAside: wanted ? 0 : drafts.length - chosen.length }
    })
  }

  #guarded<T>({ variant }: DraftRequest, work: () => Promise<T>): Promise<T> {
    return guarded(this.workspace, { cases: true, variants: [variant] }, work)
  }
}
