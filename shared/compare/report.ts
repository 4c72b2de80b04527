import { modelLabel } from '../format/settings'
import { CAUSES } from '../runs/causes'
import { escapeMarkdown, markdownSentence, markdownTable } from '../markdown'
import type { Usage } from '../runs/transcript'
import { count, percent } from '../text'
import { scoresOf, type Comparison } from './comparison'
import {
  caveats,
  FAULT_CHANGES,
  describeFixChanges,
  formatFlip,
  formatInterval,
  formatP,
  headline,
  points,
  steadiness,
} from './phrases'

/** What a comparison keeps in the history, and what `callsheet compare --json` prints. */
export interface CompareReport {
  version: 1
  /** How many were sent to models, retries included. */
  requests: number
  /** Older reports have none. */
  usage?: Usage
  seed: number
  stopEarly: boolean
  /** One for each variant and model. */
  comparisons: Comparison[]
}

/** What a comparison took, as short phrases. */
export function factsOf({ requests, usage, seed }: Omit<CompareReport, 'comparisons'>): string[] {
  const cached = usage?.cachedInput ? [`${percent(usage.cachedInput / usage.input)} of input tokens cached`] : []
  return [count(requests, 'request'), ...cached, `seed ${seed}`]
}

/** Sections from the third level down, for a report that has its own title. */
export function compareMarkdown({ comparisons }: CompareReport): string {
  const overview = markdownTable(
    ['Variant', 'Model', 'Cases', 'Base passed', 'Variant passed', 'Points', '95% interval', 'p', 'Verdict'],
    comparisons.map(({ variant, model, cases, baseRate, rate, delta, interval, p, verdict }) => [
      variant,
      modelLabel(model),
      String(cases),
      ...(cases > 0
        ? [percent(baseRate), percent(rate), points(delta), formatInterval(interval), formatP(p)]
        : Array(5).fill('')),
      cases > 0 ? verdict : 'no result',
    ]),
  )
  return `${[...comparisons.map((comparison) => markdownSentence(headline(comparison))), overview, ...comparisons.filter(({ cases }) => cases > 0).flatMap(details)].join('\n\n')}\n`
}

function details(comparison: Comparison): string[] {
  const { variant, model, regressed, causes, trials } = comparison
  const sides = [`Base, of ${trials.base} trials`, `Variant, of ${trials.variant}`]
  const worse = scoresOf(comparison, regressed).map((score) => [score.case, formatFlip(score), steadiness(score)])
  const changes = describeFixChanges(comparison).map((line) => `- ${markdownSentence(line)}`)
  return [
    `### ${escapeMarkdown(variant)} on ${escapeMarkdown(modelLabel(model))}`,
    ...caveats(comparison).map(markdownSentence),
    ...(changes.length > 0 ? [`#### ${FAULT_CHANGES}`, changes.join('\n')] : []),
    markdownTable(['Case that got worse', 'Passed', 'Seen in'], worse) || 'No case got worse.',
    markdownTable(
      ['Cause', ...sides],
      causes.map((row) => [CAUSES[row.cause].title, String(row.base), String(row.variant)]),
    ),
  ].filter(Boolean)
}
