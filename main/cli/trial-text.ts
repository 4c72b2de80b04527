import { modelLabel } from '#shared/format/settings'
import { CAUSES, LAYER_TITLES } from '#shared/runs/causes'
import { diffLines, type DiffLine } from '#shared/judge/diff-lines'
import { DIFF_HEADING, formatDiffLine } from '#shared/judge/diff-text'
import type { Verdict } from '#shared/judge/verdict'
import { repairsOf } from '#shared/runs/transcript'
import type { Trial } from '#shared/runs/trial'
import type { Control } from '../engine/runs'
import { paint, plain } from './terminal'

const COLOURS = { same: 'dim', changed: 'yellow', missing: 'red', extra: 'red', 'out-of-order': 'yellow' } as const

/** Prints each distinct failure of a case once, however many repeats share it. `makeRoom` is called just before each. */
export function failurePrinter(makeRoom?: () => void): NonNullable<Control['onTrial']> {
  const printed = new Set<string>()
  return (trial, run, judge) => {
    const { models, variants } = run.options
    if (trial.status === 'pass' || trial.status === 'skipped' || trial.message === run.stopReason) return
    const title = [trial.case, variants.length > 1 && trial.variant, models.length > 1 && modelLabel(trial.model)]
      .filter(Boolean)
      .join(' · ')
    if (printed.has(`${title} ${trial.cause}`)) return
    printed.add(`${title} ${trial.cause}`)
    makeRoom?.()
    console.log(describeTrial(title, trial, judge()))
  }
}

/** A failed or errored trial: what went wrong, the diff and the next step. */
function describeTrial(title: string, trial: Trial, verdict: Verdict): string {
  const [finding] = verdict.findings
  if (!finding) return `${paint('yellow', `! ${title}`)}  error\n  ${plain(verdict.message)}\n`
  const lines = diffLines(verdict)
  const paintLine = (line: DiffLine): string =>
    paint(line.isTolerated ? 'dim' : COLOURS[line.state], `  ${formatDiffLine(line)}`)
  return [
    `${paint('red', `✗ ${title}`)}  ${LAYER_TITLES[CAUSES[finding.cause].layer]}: ${finding.cause}`,
    `  ${plain(finding.message)}`,
    ...(lines.length > 0 ? [paint('dim', `  ${DIFF_HEADING}`), ...lines.map(paintLine)] : []),
    ...repairsOf(trial.transcript).map((repair) => paint('dim', `  Repaired: ${repair}`)),
    `  ${paint('cyan', 'Next:')} ${plain(finding.advice)}\n`,
  ].join('\n')
}
