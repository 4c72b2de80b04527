import { bestOf, describePlan, improveHeadline, type ImproveReport } from '#shared/coach/improvement'
import { passagesOf } from '#shared/coach/wording'
import { toolNamed } from '#shared/format/project'
import type { Tool } from '#shared/format/tool'
import { diffWords } from '#shared/language/word-diff'
import { count, percent } from '#shared/text'
import { Engine } from '../../engine/engine'
import type { ImproveFlags } from '../commands/coach'
import { describeComparison } from '../comparison-text'
import { withProgress } from '../progress'
import { EXIT, paint, plain, printJson } from '../terminal'
import { conclude, runFields, toToolRequest } from './common'

export async function improveCommand(engine: Engine, flags: ImproveFlags): Promise<number> {
  const request = { ...toToolRequest(flags), proposer: flags.proposer, rounds: flags.rounds }
  const plan = await engine.coach.planImprove(request)
  const tool = toolNamed(engine.project, request.tool)
  console.error(plain(describePlan(plan)))
  if (plan.warning) console.error(plan.warning)
  if (flags.dryRun) {
    const [working, heldOut] = [plan.working, plan.heldOut].map((cases) => cases.map(({ id }) => id))
    if (flags.json) await printJson({ version: 1, budget: plan.budget, working, heldOut })
    else console.log(plain(`Working: ${working!.join(', ')}\nHeld out: ${heldOut!.join(', ')}`))
    return EXIT.passed
  }

  const { record, report } = await withProgress((control) => engine.coach.improve(request, control))
  if (flags.json) await printJson({ headline: improveHeadline(report), ...report, ...runFields(record) })
  else {
    const spent = `Run ${record.id}: ${report.requests} of ${count(report.budget, 'request')}, seed ${report.seed}.`
    console.log([...describeImprovement(report, tool), paint('dim', spent)].join('\n\n'))
  }
  return conclude(record)
}

export function describeImprovement(report: ImproveReport, tool: Tool): string[] {
  const { outcome, candidates, working, workingRate, ending, comparison, variant } = report
  const wording = bestOf(report)?.wording ?? {}
  const diffs = passagesOf(tool)
    .filter(({ path }) => path in wording)
    .map(
      ({ path, parameter, text }) =>
        `${paint('cyan', parameter ?? 'Description')}\n  ${wordDiff(text, wording[path]!)}`,
    )
  const search = [
    `On the ${count(working.length, 'working case')}, which flatter the candidates:`,
    `  ${percent(workingRate).padStart(4)}  as written`,
    ...candidates.map(({ name, rate, reason }) => `  ${percent(rate).padStart(4)}  ${name}  ${reason}`),
    ending,
  ]
  return [
    paint(outcome === 'better' ? 'green' : 'yellow', improveHeadline(report)),
    ...diffs,
    ...(candidates.length > 0 ? [plain(search.join('\n'))] : []),
    ...(comparison ? [`On the held-out cases:\n${describeComparison(comparison)}`] : []),
    ...(variant ? [plain(`Saved variants/${variant}.yaml. The tool itself is unchanged.`)] : []),
  ]
}

function wordDiff(before: string, after: string): string {
  return diffWords(before, after)
    .map(({ text, state }) =>
      state === 'added'
        ? paint('green', `{+${text}+}`)
        : state === 'removed'
          ? paint('red', `[-${text}-]`)
          : plain(text),
    )
    .join('')
}
