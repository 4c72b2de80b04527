import { CHANGES } from '../fix-first/changes'
import { SHORT_LIST } from '../fix-first/phrases'
import { isClearOfZero, type Interval } from '../statistics/inference'
import { count, formatNumber, listNames } from '../text'
import { hasTooFewCases, rateOf, scoresOf, type CaseScores, type Comparison, type Score } from './comparison'
import { describeShortfall } from './units'

const MOST_FLIPS_NAMED = 3

/** A difference of rates as signed percentage points. One that is not zero never reads as zero. */
export function points(difference: number): string {
  const size = Math.abs(difference * 100)
  if (size < 1e-6) return '0'
  return `${difference > 0 ? '+' : '-'}${size < 0.95 ? Math.max(0.1, size).toFixed(1) : Math.round(size)}`
}

export function formatInterval([low, high]: Interval): string {
  return `${points(low)} to ${points(high)}`
}

export function formatP(p: number): string {
  return p < 0.001 ? '< 0.001' : p.toFixed(3)
}

export function formatScore({ passed, judged }: Score): string {
  return `${passed}/${judged}`
}

export function formatFlip({ base, variant }: CaseScores): string {
  return `${formatScore(base)} → ${formatScore(variant)}`
}

/** Whether the repeats of a case that changed agree with each other. */
export function steadiness({ base, variant }: CaseScores): string {
  if (base.judged === 1 && variant.judged === 1) return 'run once'
  return Math.abs(rateOf(variant) - rateOf(base)) === 1 ? 'every repeat' : 'some repeats'
}

/** The result in a sentence or two that need no statistics. Names stand in backticks. */
export function headline(comparison: Comparison): string {
  const finding = describeFinding(comparison)
  if (comparison.model === 'mock') return `${finding} The mock shows word overlap only, not what a real model would do.`
  return comparison.model === 'script' ? `${finding} A script does not read the wording.` : finding
}

function describeFinding(comparison: Comparison): string {
  const { variant, verdict, delta, interval, cases, units, fewestUnits, moreCases } = comparison
  if (cases === 0) return withError(`No result for \`${variant}\`: no case was judged under both wordings.`, comparison)
  if (comparison.wroteWithoutReset)
    return `No verdict on \`${variant}\`. ${describeWrites(comparison.wroteWithoutReset)}`
  if (hasTooFewCases(comparison)) return `${describeFlips(comparison)} ${describeShortfall(cases, units, fewestUnits)}`
  const gap = `${points(delta)} points (95% interval ${formatInterval(interval)})${describeCost(comparison)}`
  if (verdict !== 'unclear') return `\`${variant}\` is ${verdict}: ${gap}.`
  if (moreCases === null) return `Unclear: \`${variant}\` shows little or no gap, at ${gap}.`
  const more = count(roughly(moreCases), 'more case')
  return `Unclear: about ${more} would show a gap of this size. \`${variant}\` stands at ${gap}.`
}

export function describeWrites(tools: string[]): string {
  return `Trials wrote to outside state through ${listNames(tools)}, and the project has no \`reset\`, so each trial met what others had left. Name a \`reset\`, use fixtures, or set \`effects: read\` on a tool that changes nothing outside.`
}

/** A sentence on trials that were not judged, followed by the error that they met. */
export function withError(sentence: string, { error }: { error?: string }): string {
  return error ? `${sentence} ${error}` : sentence
}

function roughly(amount: number): number {
  const step = amount > 1000 ? 100 : amount > 20 ? 10 : 1
  return Math.ceil(amount / step) * step
}

function describeFlips(comparison: Comparison): string {
  const list = (verb: string, ids: string[]): string[] => {
    const named = scoresOf(comparison, ids.slice(0, MOST_FLIPS_NAMED))
    const rest = ids.length > named.length ? ` and ${ids.length - named.length} more` : ''
    const flips = named.map((score) => `\`${score.case}\` (${formatFlip(score)})`)
    return ids.length > 0 ? [`${verb} on ${flips.join(', ')}${rest}`] : []
  }
  const parts = [...list('better', comparison.improved), ...list('worse', comparison.regressed)]
  return `\`${comparison.variant}\` ${parts.length > 0 ? `did ${parts.join(', and ')}` : 'flipped no case'}.`
}

function moreOrFewer(amount: number, noun: string): string {
  const size = Math.abs(amount)
  return `${formatNumber(size)} ${amount > 0 ? 'more' : 'fewer'} ${noun}${size === 1 ? '' : 's'}`
}

export function describeCost({ cost, extraTokens, isEstimate, isRouted }: Comparison): string {
  if (!isRouted)
    return extraTokens ? `, for ${isEstimate ? 'about ' : ''}${moreOrFewer(extraTokens, 'token')} a request` : ''
  const requests = Math.round((cost.variant.requests - cost.base.requests) * 10) / 10
  const tokens = Math.round(cost.variant.tokens - cost.base.tokens)
  const parts = [requests && moreOrFewer(requests, 'request'), tokens && moreOrFewer(tokens, 'token')].filter(Boolean)
  return parts.length > 0 ? `, for ${parts.join(' and ')} a trial` : ''
}

export const FAULT_CHANGES = 'Faults before and after'

/** For the terminal and the reports: the largest changes of each kind in what to fix first. */
export function describeFixChanges({ fixFirst = [] }: Comparison): string[] {
  return Object.entries(CHANGES).flatMap(([kind, title]) => {
    const rows = fixFirst.filter(({ change }) => change === kind)
    const most = kind === 'same' ? MOST_FLIPS_NAMED : SHORT_LIST
    const rest = rows.length > most ? [`${title}: ${count(rows.length - most, 'more text')}.`] : []
    return [...rows.slice(0, most).map(({ message }) => message), ...rest]
  })
}

/** What a reader must know of how the figures came about, each as a sentence. */
export function caveats({
  cases,
  units,
  leftOut,
  error,
  spared,
  verdict,
  interval,
  isLopsided,
  wroteWithoutReset,
}: Comparison): string[] {
  const notes = [
    verdict === 'unclear' &&
      !wroteWithoutReset &&
      isClearOfZero(interval) &&
      'The interval misses zero, but not by enough: a verdict also allows for few cases and for other comparisons in the run.',
    units < cases &&
      `The ${count(cases, 'case')} count as ${units}, since those of one group, and those that ask the same, count once.`,
    // Where no case is left, the headline tells of the error.
    cases > 0 &&
      leftOut.length > 0 &&
      withError(
        `Left out of both wordings, since one could not be judged: ${count(leftOut.length, 'case')} (${listNames(leftOut)}).`,
        { error },
      ),
    cases > 0 && isLopsided === true && 'It was cut short, so some orders of the tools may count for more than others.',
    spared > 0 &&
      `Decided early, with ${count(spared, 'case')} to spare. Stopping on a good streak tends to overstate the gap; the interval allows for that.`,
  ]
  return notes.filter((note) => note !== false)
}
