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

/** Prints each distinct failure or skip of a case once, however many repeats share it. `makeRoom` is called just before each. */
export function failurePrinter(makeRoom?: () => void): NonNullable<Control['onTrial']> {
  const printed = new Set<string>()
  return (trial, run, judge) => {
    const { models, variants } = run.options
    if (trial.status === 'pass' || trial.transcript.ending === 'skipped' || trial.message === run.stopReason) return
    const title = [trial.case, variants.length > 1 && trial.variant, models.length > 1 && modelLabel(trial.model)]
      .filter(Boolean)
      .join(' · ')
    if (printed.has(`${title} ${trial.cause ?? trial.status}`)) return
    printed.add(`${title} ${trial.cause ?? trial.status}`)
    makeRoom?.()
    console.log(describeTrial(title, trial, judge()))
  }
}

/** A trial that did not pass: what went wrong, the diff and the next step. */
function describeTrial(title: string, trial: Trial, verdict: Verdict): string {
  const [finding] = verdict.findings
  const lines = verdict.skippedFor === 'no-expectation' ? [] : diffLines(verdict)
  const paintLine = (line: DiffLine): string =>
    paint(line.isTolerated ? 'dim' : COLOURS[line.state], `  ${formatDiffLine(line)}`)
  return [
    finding
      ? `${paint('red', `✗ ${title}`)}  ${LAYER_TITLES[CAUSES[finding.cause].layer]}: ${finding.cause}`
      : `${paint('yellow', `${verdict.status === 'error' ? '!' : '-'} ${title}`)}  ${verdict.status}`,
    `  ${plain(verdict.message)}`,
    ...(lines.length > 0 ? [paint('dim', `  ${DIFF_HEADING}`), ...lines.map(paintLine)] : []),
    ...repairsOf(trial.transcript).map((repair) => paint('dim', `  Repaired: ${repair}`)),
    finding ? `  ${paint('cyan', 'Next:')} ${plain(finding.advice)}\n` : '',
  ].join('\n')
}
