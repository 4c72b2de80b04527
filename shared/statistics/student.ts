import { mean, sum } from '../numbers'

export function sumOfSquares(values: readonly number[], centre = mean(values)): number {
  return sum(values.map((value) => (value - centre) ** 2))
}

/** Where a rising function reaches zero. */
export function bisect(rising: (x: number) => number, low: number, high: number): number {
  while (high - low > 1e-9) {
    const middle = (low + high) / 2
    if (rising(middle) < 0) low = middle
    else high = middle
  }
  return (low + high) / 2
}

/** The chance that Student's t lies further from zero than `t`. Whole degrees of freedom make it a finite series. */
export function studentTails(t: number, degrees: number): number {
  const angle = Math.atan(Math.abs(t) / Math.sqrt(degrees))
  const cosine = Math.cos(angle)
  const isOdd = degrees % 2 === 1
  let series = 0
  for (let power = isOdd ? 1 : 0, term = cosine ** power; power <= degrees - 2; power += 2) {
    series += term
    term *= (cosine ** 2 * (power + 1)) / (power + 2)
  }
  const within = Math.sin(angle) * series
  return Math.max(0, 1 - (isOdd ? (2 / Math.PI) * (angle + within) : within))
}

/** The distance from zero beyond which Student's t lies with this chance. */
export function studentCritical(chance: number, degrees: number): number {
  return bisect((t) => chance - studentTails(t, degrees), 0, 1000)
}
