import type { coachApi } from '#shared/api/coach'
import type { AblationReport } from '#shared/coach/ablation'
import { isCoachRun, type CoachReport } from '#shared/coach/report'
import { UserError } from '#shared/errors'
import { planFor } from '../coach/plan'
import type { Handlers } from './session'

export const coachHandlers: Handlers<typeof coachApi> = {
  'coach.ablate': (request, session) =>
    session.runJob('Ablating', async (control) => {
      const { runAblation } = await import('../coach/ablate')
      return (await runAblation(session.workspace, request, control)).record
    }),
  'coach.improve': (request, session) =>
    session.runJob('Improving', async (control) => {
      const { runImprovement } = await import('../coach/improve')
      const { record, report } = await runImprovement(session.workspace, request, control)
      if (report.variant) session.announceProject()
      return record
    }),
  'coach.draft': (request, session) =>
    session.runJob('Drafting', async (control) => {
      const { runDrafting } = await import('../coach/draft')
      return (await runDrafting(session.workspace, request, control)).record
    }),
  'coach.planImprove'(request, { workspace }) {
    const { working, heldOut, budget, warning } = planFor(workspace, request)
    return { working: working.length, heldOut: heldOut.length, budget, warning }
  },
  'coach.result'({ runId }, { workspace: { history } }) {
    const record = history.run(runId)
    if (!isCoachRun(record)) throw new UserError(`Run ${runId} is no ablation, improvement or drafting.`)
    return { record, report: history.report<CoachReport>(runId), project: history.snapshot(runId).project }
  },
  'coach.lastAblation'({ tool }, { workspace: { history } }) {
    for (const { id, kind, status } of history.runs()) {
      const report = kind === 'ablate' && status === 'finished' ? history.report<AblationReport>(id) : null
      if (report?.tool === tool) return { runId: id, report }
    }
    return null
  },
}
