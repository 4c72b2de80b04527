import { scoresOf, type Comparison } from '#shared/compare/comparison'
import {
  caveats,
  FAULT_CHANGES,
  describeFixChanges,
  formatFlip,
  formatP,
  headline,
  steadiness,
} from '#shared/compare/phrases'
import { modelLabel } from '#shared/format/settings'
import { CAUSES } from '#shared/runs/causes'
import { count, listNames, percent } from '#shared/text'
import { paint, plain } from './terminal'

const COLOURS = { better: 'green', worse: 'red', unclear: 'yellow' } as const

export function describeComparison(comparison: Comparison): string {
  const { model, cases, baseRate, rate, p, verdict, improved, regressed, causes } = comparison
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [`${title}:`, ...lines.map((line) => `  ${line}`)] : []
  const worse = scoresOf(comparison, regressed).map(
    (score) => `${score.case}  ${formatFlip(score)}, ${steadiness(score)}`,
  )
  const figures = [
    `${modelLabel(model)}, ${count(cases, 'case')}: ${percent(baseRate)} → ${percent(rate)} passed, p ${formatP(p)}`,
    ...section(FAULT_CHANGES, describeFixChanges(comparison)),
    ...(improved.length > 0 ? [`Got better: ${listNames(improved)}`] : []),
    ...(worse.length > 0 ? section('Got worse', worse) : ['No case got worse.']),
    ...section(
      'Failed trials, by cause',
      causes.map((row) => `${CAUSES[row.cause].title}  ${row.base} → ${row.variant}`),
    ),
  ]
  const lines = [...(cases > 0 ? figures : []), ...caveats(comparison)]
  return [paint(COLOURS[verdict], headline(comparison)), ...lines.map((line) => `  ${plain(line)}`)].join('\n')
}
