import { ALPHA, holm, verdictFrom, type Inference, type Interval } from './inference'
import { signFlipP } from './sign-flip'
import { mean, studentCritical, sumOfSquares } from './student'

/** They stand for the rare case that goes wholly one way, which a small sample may well have missed. */
export const PSEUDO_CASES = [1, -1]

export function pairedInterval(differences: readonly number[]): Interval {
  const padded = [...differences, ...PSEUDO_CASES]
  const degrees = padded.length - 1
  const margin = studentCritical(ALPHA, degrees) * Math.sqrt(sumOfSquares(padded) / degrees / padded.length)
  return [Math.max(-1, mean(padded) - margin), Math.min(1, mean(padded) + margin)]
}

/** The test for a sample whose size was set beforehand. Each comparison is a list of differences, one for each unit. */
export function fixedTest(comparisons: readonly (readonly number[])[]): Inference[] {
  return holm(comparisons.map(signFlipP)).map((p, index) => {
    const differences = comparisons[index]!
    const interval = pairedInterval(differences)
    return { units: differences.length, delta: mean(differences), interval, p, verdict: verdictFrom(p, interval) }
  })
}
