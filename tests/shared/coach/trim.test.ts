import { expect, test } from 'vitest'
import { fixedTest } from '#shared/statistics/fixed'

test.each([
  [0.05, 56],
  [0.1, 28],
])('a sentence that flips nothing clears a loss of %f from %i groups on, as the docs say', (margin, groups) => {
  const possibleLoss = (units: number) => -fixedTest([Array(units).fill(0)])[0]!.interval[0]
  expect(possibleLoss(groups)).toBeLessThan(margin)
  expect(possibleLoss(groups - 1)).toBeGreaterThan(margin)
})
