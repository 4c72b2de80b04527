import type { coachApi } from '#shared/api/coach'
import { isCoachRun, type CoachReport } from '#shared/coach/report'
import { UserError } from '#shared/errors'
import { planFor } from '../coach/plan'
import type { Handlers } from './session'

const MOST_LISTED = 12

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
    const { working, heldOut, budget, fullBudget, warning } = planFor(workspace, request)
    return { working: working.length, heldOut: heldOut.length, budget, fullBudget, warning }
  },
  'coach.result'({ runId }, { workspace: { history } }) {
    const record = history.run(runId)
    if (!isCoachRun(record)) throw new UserError(`Run ${runId} is no ablation, improvement or drafting.`)
    return { record, report: history.report<CoachReport>(runId), project: history.snapshot(runId).project }
  },
  'coach.ofTool': ({ tool }, { workspace: { history } }) =>
    history
      .runs()
      .filter(isCoachRun)
      .flatMap((record) => {
        const report = history.report<CoachReport>(record.id)
        return report?.tool === tool ? [{ record, report }] : []
      })
      .slice(0, MOST_LISTED),
}
