import { NO_PROPOSER } from '#shared/coach/defaults'
import { expectedTrials, planImprovement, type ImprovePlan } from '#shared/coach/improve-plan'
import type { ImproveOutcome, ImproveReport } from '#shared/coach/improvement'
import type { ImproveRequest } from '#shared/coach/request'
import { newVariantEdit } from '#shared/coach/wording'
import type { Comparison } from '#shared/compare/comparison'
import { projectToCompare } from '#shared/compare/first-turn'
import { describeWrites, withError } from '#shared/compare/phrases'
import { messageOf } from '#shared/errors'
import type { Case } from '#shared/format/case'
import { allCases } from '#shared/format/project'
import type { RunRequest } from '#shared/runs/options'
import type { RunRecord } from '#shared/runs/record'
import { Experiment } from '../compare/experiment'
import { withExtraTokens } from '../compare/extra-tokens'
import { Writer } from '../models/writer'
import { Run, type RunControl } from '../runs/run'
import type { Workspace } from '../workspace/workspace'
import { planFor } from './plan'
import { Proposer } from './proposer'
import { ROUNDING } from './race'
import { Search } from './search'
import { WorkingSet } from './working-set'

type Ended = Promise<{ record: RunRecord; report: ImproveReport }>

/** Searches for a better wording on half of the cases, and judges all that it keeps on the other half, once. */
export async function runImprovement(workspace: Workspace, request: ImproveRequest, control: RunControl): Ended {
  return improve(workspace, planFor(workspace, request), control)
}

/** The search depends only on its trials and proposals. The history has those, so it retraces its way at no cost. */
export async function resumeImprovement(
  workspace: Workspace,
  limits: RunRequest,
  control: RunControl & Required<Pick<RunControl, 'resume'>>,
): Ended {
  const { id, snapshot } = control.resume
  const earlier = workspace.history.report<ImproveReport>(id)!
  const { tool, model, proposer, seed, budget } = earlier
  const casesIn = (ids: string[]): Case[] => allCases(snapshot.project).filter((testCase) => ids.includes(testCase.id))
  const split = { working: casesIn(earlier.working), heldOut: casesIn(earlier.heldOut) }
  const { rounds } = workspace.history.run(id).options
  const maxRequests = Math.max(budget, limits.maxRequests ?? 0)
  const request = { ...limits, tags: undefined, tool: tool ?? undefined, model, proposer, seed, rounds, maxRequests }
  return improve(workspace, planImprovement(snapshot.project, request, { failing: new Set(), split }), control, earlier)
}

async function improve(workspace: Workspace, plan: ImprovePlan, control: RunControl, earlier?: ImproveReport): Ended {
  const { cases, heldOut, ...known } = plan
  const { tool, options, working, model, proposer, rounds, budget, seed, firstTurnNotice } = plan
  const project = control.resume?.snapshot.project ?? projectToCompare(workspace.project)
  const request = { ...options, cases: cases.map(({ id }) => id), maxRequests: budget, rounds }
  const run = new Run(workspace, request, control, project)
  for (const name of earlier ? Object.keys(project.variants) : []) run.applyVariant(name)
  const writer = proposer === NO_PROPOSER ? undefined : new Writer(run.client(proposer), run.signal)
  const proposals = earlier?.proposals ?? []
  const experiment = new Experiment(run, seed)
  const searchPlan = { ...known, heldOut: { length: heldOut.length } }
  const workingSet = new WorkingSet(run, experiment, searchPlan)
  const saveProgress = (): void => workspace.history.saveReport(run.id, reportOf('The run was interrupted.'))
  const search = new Search(run, workingSet, searchPlan, writer && new Proposer(writer, proposals), saveProgress)
  const reportOf = (
    ending: string,
    comparison?: Comparison,
    outcome: ImproveOutcome = 'incomplete',
  ): ImproveReport => ({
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
    firstTurnNotice,
    workingRate: search.baseRate,
    candidates: search.candidates,
    proposals,
    ending,
    best: search.best?.candidate.name ?? null,
    comparison: comparison ?? null,
    outcome,
    variant: null,
    consultations: [...(earlier?.consultations ?? []), ...(writer?.consultations ?? [])],
  })

  run.start('improve', expectedTrials(plan))
  run.requests += earlier?.consultations.length ?? 0
  // What a resumed run starts with must not make its search take another way.
  searchPlan.budget += run.requests
  saveProgress()
  const ending = await search.complete()
  const { best } = search
  let comparison: Comparison | undefined
  if (best && !run.stopReason) {
    workingSet.announce('Judging the new wording on the held-out cases', 2 * heldOut.length * options.repeats)
    const base = run.wordings[0]!
    const measured = (await experiment.compare(base, [best.applied], { cases: heldOut }))[0]!
    if (measured.cases === 0) run.halt(withError('No held-out case got a usable reply.', measured))
    if (measured.wroteWithoutReset) run.halt(describeWrites(measured.wroteWithoutReset))
    if (!run.stopReason) comparison = await withExtraTokens(measured, base, best.applied, heldOut)
  }
  if (!run.stopReason) run.report({ planned: run.progress.done })

  const report = reportOf(ending, comparison, run.stopReason ? 'incomplete' : outcomeOf(search, comparison))
  if (best && (report.outcome === 'better' || report.outcome === 'unclear')) {
    const variant = run.snapshot.project.variants[best.applied.variant]!
    const edit = newVariantEdit(workspace.project, tool === null ? 'improved' : `${tool}-improved`, variant)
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
  return comparison && comparison.delta > ROUNDING ? 'unclear' : 'nothing-better'
}
