import { CANDIDATES_PER_ROUND, type ImproveReport, type ImproveOutcome } from '#shared/coach/improvement'
import type { ImproveRequest } from '#shared/coach/request'
import { newVariantEdit, variantWith } from '#shared/coach/wording'
import type { Comparison } from '#shared/compare/comparison'
import { projectToCompare } from '#shared/compare/first-turn'
import { describeWrites, withError } from '#shared/compare/phrases'
import { messageOf } from '#shared/errors'
import type { RunRecord } from '#shared/runs/record'
import { Experiment } from '../compare/experiment'
import { withExtraTokens } from '../compare/extra-tokens'
import { Run, type RunControl } from '../runs/run'
import type { Workspace } from '../workspace/workspace'
import { planFor } from './plan'
import { Search } from './search'

/** Searches for a better wording on half of the cases, and judges the best that it finds on the other half. */
export async function runImprovement(
  workspace: Workspace,
  request: ImproveRequest,
  control: RunControl,
): Promise<{ record: RunRecord; report: ImproveReport }> {
  const project = projectToCompare(workspace.project)
  const { tool } = request
  const plan = planFor(workspace, request)
  const { options, cases, working, heldOut, model, proposer, rounds, budget, seed } = plan
  const run = new Run(
    workspace,
    { ...options, cases: cases.map(({ id }) => id), maxRequests: budget },
    control,
    project,
  )
  const experiment = new Experiment(run, seed)
  const search = new Search(run, experiment, tool, plan)

  const heldOutTrials = 2 * heldOut.length * options.repeats
  run.start('improve', (1 + rounds * CANDIDATES_PER_ROUND) * working.length * options.repeats + heldOutTrials)
  const ending = await search.complete()
  const { leader } = search
  let comparison: Comparison | undefined
  if (leader && !run.stopReason) {
    run.report({ planned: run.progress.done + heldOutTrials, stage: 'Checking the best on the held-out cases' })
    const [base, applied] = [run.wordings[0]!, search.appliedVariantOf(leader)]
    const measured = (await experiment.compare(base, [applied], { cases: heldOut }))[0]!
    if (measured.cases === 0) run.halt(withError('No held-out case got a usable reply.', measured))
    if (measured.wroteWithoutReset) run.halt(describeWrites(measured.wroteWithoutReset))
    if (!run.stopReason) comparison = await withExtraTokens(measured, base, applied, heldOut)
  }
  if (!run.stopReason) run.report({ planned: run.progress.done })

  const outcome = run.stopReason ? 'incomplete' : outcomeOf(search, comparison)
  const report: ImproveReport = {
    version: 1,
    kind: 'improve',
    tool,
    model,
    proposer,
    seed,
    budget,
    requests: run.requests,
    working: working.map(({ id }) => id),
    heldOut: heldOut.map(({ id }) => id),
    workingRate: search.baseRate,
    candidates: search.candidates,
    ending,
    best: leader?.name ?? null,
    comparison: comparison ?? null,
    outcome,
    variant: null,
    consultations: search.writer.consultations,
  }
  if (leader && (outcome === 'better' || outcome === 'unclear')) {
    const variant = variantWith(tool, project.tools[tool]!, leader.wording)
    const edit = newVariantEdit(workspace.project, `${tool}-improved`, variant)
    try {
      workspace.save([edit])
      report.variant = edit.id
    } catch (error) {
      // The wording has been paid for, so it must reach the history even where the folder takes no file.
      run.halt(`The variant could not be saved. ${messageOf(error)}`)
    }
  }
  return { record: run.finish(report), report }
}

function outcomeOf({ hasFailures }: Search, comparison: Comparison | undefined): ImproveOutcome {
  if (!hasFailures) return 'nothing-to-fix'
  if (comparison?.verdict === 'better') return 'better'
  return comparison && comparison.delta > 1e-9 ? 'unclear' : 'nothing-better'
}
