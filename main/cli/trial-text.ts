import { CAUSES, LAYER_TITLES } from '#shared/judge/causes'
import { diffLines, STATE_MARKS, type DiffLine } from '#shared/judge/diff-lines'
import type { Verdict } from '#shared/judge/verdict'
import type { Trial } from '#shared/runs/trial'
import { clip } from '#shared/text'
import { paint, plain } from './terminal'

const COLUMN = 44
const COLOURS = { same: 'dim', changed: 'yellow', missing: 'red', extra: 'red', 'out-of-order': 'yellow' } as const

/** Chinese, Japanese and Korean characters take two columns. */
function pad(text: string, width: number): string {
  const wide = text.match(/[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff00-\uff60]/g)?.length ?? 0
  return text.padEnd(width - wide)
}

function formatLine({ kind, state, isTolerated, label, expected, actual, note }: DiffLine): string {
  const cell = (text: string | undefined, length: number): string =>
    text === undefined
      ? ''
      : clip(
          `${kind === 'call' || kind === 'answer' ? '' : '  '}${label && `${label}: `}${plain(text).replaceAll('\n', ' ')}`,
          length,
        )
  const line = `  ${STATE_MARKS[state]} ${pad(cell(expected, COLUMN), COLUMN)}  ${cell(actual, 2 * COLUMN)}${note ? ` (${note})` : ''}`
  return paint(isTolerated ? 'dim' : COLOURS[state], line.trimEnd())
}

/** A failed or errored trial: what went wrong, the diff and the next step. */
export function describeTrial(title: string, trial: Trial, verdict: Verdict): string {
  const [finding] = verdict.findings
  if (!finding) return `${paint('yellow', `! ${title}`)}  error\n  ${plain(verdict.message)}\n`
  const lines = diffLines(verdict)
  return [
    `${paint('red', `✗ ${title}`)}  ${LAYER_TITLES[CAUSES[finding.cause].layer]}: ${finding.cause}`,
    `  ${plain(finding.message)}`,
    ...(lines.length > 0 ? [paint('dim', `    ${pad('expected', COLUMN)}  actual`), ...lines.map(formatLine)] : []),
    ...trial.transcript.turns.flatMap(({ repairs = [] }) =>
      repairs.map((repair) => paint('dim', `  Repaired: ${repair}`)),
    ),
    `  ${paint('cyan', 'Next:')} ${plain(finding.advice)}\n`,
  ].join('\n')
}
