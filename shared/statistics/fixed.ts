import { mean } from '../numbers'
import { ALPHA, holm, verdictFrom, type Inference, type Interval } from './inference'
import { signFlipP } from './sign-flip'
import { studentCritical, studentTails, sumOfSquares } from './student'

/** They stand for the rare case that goes wholly one way, which a small sample may well have missed. */
export const PSEUDO_CASES = [1, -1]

/** A paired t interval over the differences and the pseudo-cases, and the level `p` at which it would touch zero. */
export function paddedT(differences: readonly number[]): { interval: Interval; p: number } {
  const padded = [...differences, ...PSEUDO_CASES]
  const centre = mean(padded)
  const degrees = padded.length - 1
  const error = Math.sqrt(sumOfSquares(padded) / degrees / padded.length)
  const margin = studentCritical(ALPHA, degrees) * error
  return {
    interval: [Math.max(-1, centre - margin), Math.min(1, centre + margin)],
    p: studentTails(centre / error, degrees),
  }
}

/** The test for a sample whose size was set beforehand. Each comparison is a list of differences, one for each unit. */
export function fixedTest(comparisons: readonly (readonly number[])[]): Inference[] {
  const flips = comparisons.map(signFlipP)
  const ts = comparisons.map(paddedT)
  // On skewed differences only the interval holds false winners back, so it too must allow for the other comparisons.
  const decisive = holm(flips.map((p, index) => Math.max(p, ts[index]!.p)))
  return holm(flips).map((p, index) => {
    const differences = comparisons[index]!
    const { interval } = ts[index]!
    const verdict = verdictFrom(decisive[index]!, interval)
    return { units: differences.length, delta: mean(differences), interval, p, verdict }
  })
}
