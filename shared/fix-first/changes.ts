import { entryOf } from '../maps'
import { placeKey, type Fault, type TextPlace } from './fault'
import { FixCounter, type Failure, type FixRow } from './fix-list'
import { describeMistake, describePlace } from './phrases'

/** What a variant did to a row, in the order that they are shown. */
export const CHANGES = {
  caused: 'New',
  more: 'Worse',
  cured: 'Fixed',
  fewer: 'Better',
  /** The failures show only now that the tool is called, or no longer show since it is not. */
  uncovered: 'Uncovered',
  hidden: 'Hidden',
  same: 'Unchanged',
} as const

type Side = 'base' | 'variant'

/** One case under both wordings. */
export type FailurePair = { case: string } & Record<Side, { passed: number; failures: Failure[] }>

/** A row of what to fix first, with its failures under each wording. */
export interface FixChange extends TextPlace, Record<Side, number>, Pick<FixRow, 'pattern' | 'message'> {
  change: keyof typeof CHANGES
  /** The IDs of the cases that have this fault less often under the variant, and more often. */
  cured: string[]
  caused: string[]
  /** A case that shows it, and what the model does there. */
  example: string
  mistake: string
}

const SIDES = ['base', 'variant'] as const

/** A description that cures too few calls may cause too many. Those get a row of their own, lest one hide the other. */
export function fixChanges(pairs: FailurePair[]): FixChange[] {
  const isSurplus = ({ pattern }: Fault): boolean => pattern === 'needless-call' || pattern === 'too-many-calls'
  const order = Object.keys(CHANGES)
  return [...changesIn(pairs, isSurplus), ...changesIn(pairs, (fault) => !isSurplus(fault))].sort(
    (left, right) =>
      order.indexOf(left.change) - order.indexOf(right.change) ||
      Math.abs(right.variant - right.base) - Math.abs(left.variant - left.base) ||
      right.variant - left.variant ||
      (placeKey(left) < placeKey(right) ? -1 : 1),
  )
}

function changesIn(pairs: FailurePair[], counts: (fault: Fault) => boolean): FixChange[] {
  const counters = { base: new FixCounter(1), variant: new FixCounter(1) }
  const shifts = new Map<string, Shift>()
  for (const pair of pairs) {
    const places = new Map<string, TextPlace>()
    for (const side of SIDES) {
      for (const failure of pair[side].failures) {
        const faults = failure.faults.filter(counts)
        counters[side].add({ ...failure, faults })
        for (const { place } of faults) places.set(placeKey(place), place)
      }
    }
    for (const [key, { tool, parameter }] of places) {
      const shift = entryOf(shifts, key, () => ({ cured: [], caused: [], gain: 0, unseen: 0 }))
      const isHere = (fault: Fault): boolean => placeKey(fault.place) === key && counts(fault)
      const [before, after] = SIDES.map((side) => rateOf(pair[side], isHere, parameter === null ? undefined : tool))
      if (before === undefined || after === undefined) shift.unseen += (after ?? 0) - (before ?? 0)
      else if (before !== after) {
        shift.gain += before - after
        shift[before > after ? 'cured' : 'caused'].push(pair.case)
      }
    }
  }
  const [before, after] = SIDES.map((side) => new Map(counters[side].list().rows.map((row) => [placeKey(row), row])))
  return Array.from(shifts, ([key, shift]) => changeOf(shift, before!.get(key), after!.get(key)))
}

/** `gain` is over the cases in which both wordings reached the text, and `unseen` is the rise over the others. */
type Shift = Pick<FixChange, 'cured' | 'caused'> & { gain: number; unseen: number }

/** The share of a case's trials with a fault. Undefined where none got far enough: a parameter needs a call of its `tool`. */
function rateOf(
  { passed, failures }: FailurePair[Side],
  isHere: (fault: Fault) => boolean,
  tool?: string | null,
): number | undefined {
  const hasFault = ({ faults }: Failure): boolean => faults.some(isHere)
  const isCutShort = ({ faults, isBeyondWording }: Failure): boolean =>
    isBeyondWording ||
    faults.some(({ place, pattern }) => place.tool === tool && ['no-call', 'wrong-tool'].includes(pattern))
  const reached = passed + failures.filter((failure) => hasFault(failure) || !isCutShort(failure)).length
  return reached > 0 ? failures.filter(hasFault).length / reached : undefined
}

function changeOf({ cured, caused, gain, unseen }: Shift, before?: FixRow, after?: FixRow): FixChange {
  const [base, variant] = [before?.failures ?? 0, after?.failures ?? 0]
  let change: FixChange['change'] = unseen > 0 ? 'uncovered' : unseen < 0 ? 'hidden' : 'same'
  if (gain > 1e-9 && variant < base) change = variant === 0 ? 'cured' : 'fewer'
  if (gain < -1e-9 && variant > base) change = base === 0 ? 'caused' : 'more'
  // What is left, where anything is.
  const { tool, parameter, path, pattern, patterns } = (after ?? before)!
  const evidence = patterns[0]!.evidence[0]!
  const place = { tool, parameter, path }
  const mistake = `${after ? 'With' : 'Without'} the variant, the model ${describeMistake(pattern, evidence)}.`
  const message = `${CHANGES[change]}: ${describePlace(place)}, ${base} → ${variant} failures. ${mistake}`
  return { ...place, change, base, variant, cured, caused, pattern, example: evidence.case, mistake, message }
}
