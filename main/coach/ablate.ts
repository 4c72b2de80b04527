import {
  planAblation,
  SENTENCE_VERDICTS,
  wordingWithout,
  type AblationReport,
  type SentenceEffect,
} from '#shared/coach/ablation'
import type { AblateRequest } from '#shared/coach/request'
import { expectsTool } from '#shared/coach/scope'
import { variantWith } from '#shared/coach/wording'
import { analyse } from '#shared/compare/analyse'
import { projectToCompare } from '#shared/compare/first-turn'
import { DEFAULT_SEED } from '#shared/compare/request'
import { unitsOf } from '#shared/compare/units'
import { toolNamed } from '#shared/format/project'
import { loadTokenEstimator } from '#shared/lint/tokens'
import type { RunRecord } from '#shared/runs/record'
import { Experiment } from '../compare/experiment'
import { Run, type RunControl } from '../runs/run'
import type { Workspace } from '../workspace/workspace'

/** Removes each sentence of a tool in turn, and holds every such wording against one shared baseline. */
export async function runAblation(
  workspace: Workspace,
  request: AblateRequest,
  control: RunControl,
): Promise<{ record: RunRecord; report: AblationReport }> {
  const project = projectToCompare(workspace.project)
  const { tool: toolId, seed = DEFAULT_SEED } = request
  const { options, model, cases, sentences, trials } = planAblation(project, request)
  const tool = toolNamed(project, toolId)
  const run = new Run(workspace, { ...options, cases: cases.map(({ id }) => id) }, control, project)
  const wordings = sentences.map((sentence, index) =>
    run.applyVariant(`without-${index + 1}`, variantWith(toolId, tool, wordingWithout(tool, [sentence]))),
  )
  const tokens = await loadTokenEstimator()

  run.start('ablate', trials)
  const experiment = new Experiment(run, seed)
  const comparisons = await experiment.compare(run.wordings[0]!, wordings)
  // Other tools' cases, which no sentence of this one may touch, would narrow the interval around a real loss.
  const ownUnits = unitsOf(cases.filter((testCase) => expectsTool(testCase, toolId)))
  const onOwnCases = analyse(experiment.ledger, comparisons, ownUnits, false)

  const { wroteWithoutReset } = comparisons[0]!
  const effects = sentences.map((sentence, index): SentenceEffect => {
    const { cases: judged, delta, interval, p, verdict, variant, improved, regressed } = comparisons[index]!
    const own = onOwnCases[index]!
    return {
      ...sentence,
      tokens: tokens.ofText(sentence.text),
      cases: judged,
      delta,
      interval,
      p,
      verdict: SENTENCE_VERDICTS[verdict],
      // Where the tool never worked there was nothing to lose, which is no evidence for dropping a sentence.
      possibleLoss: own.baseRate > 0 && !wroteWithoutReset ? Math.max(0, -interval[0], -own.interval[0]) : 1,
      variant,
      improved,
      regressed,
    }
  })
  const fullest = comparisons.reduce((best, comparison) => (comparison.cases > best.cases ? comparison : best))
  const error = comparisons.find((comparison) => comparison.error)?.error
  const report: AblationReport = {
    version: 1,
    kind: 'ablate',
    tool: toolId,
    model,
    requests: run.requests,
    seed,
    cases: fullest.cases,
    units: fullest.units,
    fewestUnits: fullest.fewestUnits,
    baseRate: fullest.baseRate,
    sentences: effects,
    ...(error && { error }),
    ...(wroteWithoutReset && { wroteWithoutReset }),
  }
  return { record: run.finish(report), report }
}
