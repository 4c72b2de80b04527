import { sum } from '../numbers'
import { seededRandom } from '../runs/random'
import { studentTails, sumOfSquares } from './student'

const ROUNDING = 1e-9
const FINEST_GRID = 2520
const MOST_STEPS = 30_000_000
const MOST_ENUMERATED = 20
const SAMPLES = 20_000

/**
 * The two-sided p of a sign-flip test: were the two wordings alike, each difference could as well have had the other sign.
 * Exact where that is cheap, sampled otherwise, and from the normal limit for thousands of differences.
 */
export function signFlipP(differences: readonly number[]): number {
  const sizes = differences.map(Math.abs).filter((size) => size > ROUNDING)
  const observed = Math.abs(sum(differences)) - ROUNDING
  if (observed <= 0) return 1
  const grid = gridOf(sizes)
  if (grid && sizes.length * sum(sizes) * grid <= MOST_STEPS) return countOnGrid(sizes, observed, grid)
  if (sizes.length <= MOST_ENUMERATED) return enumerate(sizes, observed)
  if (sizes.length * SAMPLES <= MOST_STEPS) return sample(sizes, observed)
  return studentTails(observed / Math.sqrt(sumOfSquares(sizes, 0)), sizes.length)
}

/** Pass rates are fractions with small denominators, so their differences mostly share one. */
function gridOf(sizes: number[]): number | undefined {
  for (let grid = 1; grid <= FINEST_GRID; grid++) {
    if (sizes.every((size) => Math.abs(size * grid - Math.round(size * grid)) < ROUNDING)) return grid
  }
  return undefined
}

function countOnGrid(sizes: number[], observed: number, grid: number): number {
  const steps = sizes.map((size) => Math.round(size * grid))
  const total = sum(steps)
  // The chance of each sum of the steps that come out positive.
  const chances = new Float64Array(total + 1)
  chances[0] = 1
  let reach = 0
  for (const step of steps) {
    reach += step
    for (let at = reach; at >= 0; at--) chances[at] = (chances[at]! + (at >= step ? chances[at - step]! : 0)) / 2
  }
  const isAsExtreme = (positive: number): boolean => Math.abs(2 * positive - total) >= observed * grid
  return Math.min(
    1,
    chances.reduce((p, chance, positive) => (isAsExtreme(positive) ? p + chance : p), 0),
  )
}

function enumerate(sizes: number[], observed: number, from = 0, total = 0): number {
  const size = sizes[from]
  if (size === undefined) return Math.abs(total) >= observed ? 1 : 0
  return (enumerate(sizes, observed, from + 1, total + size) + enumerate(sizes, observed, from + 1, total - size)) / 2
}

/** The observed signs count as one sample, which keeps the test valid however few there are. */
function sample(sizes: number[], observed: number): number {
  const random = seededRandom('sign-flip')
  let asExtreme = 1
  for (let drawn = 1; drawn < SAMPLES; drawn++) {
    let total = 0
    for (const size of sizes) total += random() < 0.5 ? size : -size
    if (Math.abs(total) >= observed) asExtreme++
  }
  return asExtreme / SAMPLES
}
