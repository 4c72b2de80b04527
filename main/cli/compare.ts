import { scoresOf, type Comparison } from '#shared/compare/comparison'
import { caveats, describeStray, formatFlip, formatP, headline, steadiness } from '#shared/compare/phrases'
import type { CompareReport } from '#shared/compare/report'
import type { CompareRequest } from '#shared/compare/request'
import { UserError } from '#shared/errors'
import { modelLabel } from '#shared/format/settings'
import { CAUSES } from '#shared/runs/causes'
import { count, listNames, percent } from '#shared/text'
import { runComparison } from '../compare/compare'
import { StoredRun } from '../history/stored-run'
import type { RunControl } from '../runs/run'
import type { Workspace } from '../workspace/workspace'
import type { CompareFlags } from './commands/compare'
import { toRunRequest } from './flags'
import { ALL_SKIPPED, checkRecording, warnIfIncomplete, writeFiles, type OutputFlags } from './outcome'
import { terminalControl } from './progress'
import { EXIT, paint, plain, printJson } from './terminal'
import { refuseMistakes, withWorkspace } from './workspace'

const COLOURS = { better: 'green', worse: 'red', unclear: 'yellow' } as const

export function compareCommand(dir: string, flags: CompareFlags): Promise<number> {
  return withWorkspace(dir, (workspace) => {
    refuseMistakes(workspace, flags.variant)
    const request = { ...toRunRequest(flags), stopEarly: flags.stopEarly, seed: flags.seed }
    return compareInTerminal(workspace, request, flags)
  })
}

export async function compareInTerminal(
  workspace: Workspace,
  request: CompareRequest,
  flags: OutputFlags,
  resume?: RunControl['resume'],
): Promise<number> {
  checkRecording(workspace, flags)
  const control = terminalControl()
  const { record } = await runComparison(workspace, request, { ...control, resume, onWarning: console.error })
  control.clear()
  const run = new StoredRun(workspace.history, record.id)
  const status = await printComparison(run, flags)
  await writeFiles(run, flags, workspace)
  return status
}

/** Returns the exit status. */
export async function printComparison(run: StoredRun, { json }: OutputFlags): Promise<number> {
  const { id, status, stopReason, summary } = run.record
  const report = run.history.report<CompareReport>(id)
  if (!report) throw new UserError(`Comparison ${id} has no verdict yet. Finish it with: callsheet run --resume ${id}`)
  const { comparisons, requests, seed } = report
  if (json) {
    const headlined = comparisons.map((comparison) => ({ headline: headline(comparison), ...comparison }))
    await printJson({ ...report, run: id, status, stopReason, summary, comparisons: headlined })
  } else {
    for (const comparison of comparisons) console.log(`${describeComparison(comparison)}\n`)
    console.log(paint('dim', `Run ${id}: ${count(requests, 'request')}, seed ${seed}.`))
  }
  if (warnIfIncomplete(run)) return EXIT.incomplete
  if (summary.skipped === summary.trials) throw new UserError(ALL_SKIPPED)
  return comparisons.some(({ verdict }) => verdict === 'worse') ? EXIT.failed : EXIT.ok
}

export function describeComparison(comparison: Comparison): string {
  const { model, cases, baseRate, rate, p, verdict, improved, regressed, causes, strays } = comparison
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [`${title}:`, ...lines.map((line) => `  ${line}`)] : []
  const worse = scoresOf(comparison, regressed).map(
    (score) => `${score.case}  ${formatFlip(score)}, ${steadiness(score)}`,
  )
  const figures = [
    `${modelLabel(model)}, ${count(cases, 'case')}: ${percent(baseRate)} → ${percent(rate)} passed, p ${formatP(p)}`,
    ...(improved.length > 0 ? [`Got better: ${listNames(improved)}`] : []),
    ...(worse.length > 0 ? section('Got worse', worse) : ['No case got worse.']),
    ...section(
      'Failed trials, by cause',
      causes.map((row) => `${CAUSES[row.cause].title}  ${row.base} → ${row.variant}`),
    ),
    ...section(
      'Trials with stray calls',
      strays.map((row) => `${describeStray(row)}  ${row.base} → ${row.variant}`),
    ),
  ]
  const lines = [...(cases > 0 ? figures : []), ...caveats(comparison)]
  return [paint(COLOURS[verdict], headline(comparison)), ...lines.map((line) => `  ${plain(line)}`)].join('\n')
}
