export const ALPHA = 0.05

export type Interval = [low: number, high: number]
export type ComparisonVerdict = 'better' | 'worse' | 'unclear'

/** What a test makes of one wording's differences from the baseline. */
export interface Inference {
  /** How many units it rests on. */
  units: number
  delta: number
  /** At 95%, and not corrected for the number of comparisons. */
  interval: Interval
  /** Corrected for the number of comparisons. */
  p: number
  verdict: ComparisonVerdict
}

/** Holm's correction. The results stand in the order of the values given. */
export function holm(ps: readonly number[]): number[] {
  const corrected = [...ps]
  let floor = 0
  const ranked = ps.map((p, index) => ({ p, index })).sort((left, right) => left.p - right.p)
  for (const [rank, { p, index }] of ranked.entries()) {
    floor = Math.max(floor, Math.min(1, p * (ps.length - rank)))
    corrected[index] = floor
  }
  return corrected
}

export function isClearOfZero([low, high]: Interval): boolean {
  return low > 0 || high < 0
}

/** A winner needs both: the sign-flip test alone names false ones where the differences are skewed. */
export function verdictFrom(p: number, interval: Interval): ComparisonVerdict {
  if (p >= ALPHA || !isClearOfZero(interval)) return 'unclear'
  return interval[0] > 0 ? 'better' : 'worse'
}
