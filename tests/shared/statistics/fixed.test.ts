import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { seededRandom } from '#shared/runs/random'
import { fixedTest, paddedT } from '#shared/statistics/fixed'
import { holm } from '#shared/statistics/inference'
import { fewestUnits, unitsNeeded } from '#shared/statistics/sample-size'
import { signFlipP } from '#shared/statistics/sign-flip'
import { lacksPython, PYTHON } from '../../support/needs'

const times = (amount, value) => Array(amount).fill(value)

test.skipIf(lacksPython())('exact p-values and intervals agree with scipy', () => {
  const vectors = [
    [1, 1],
    [1, 1, 1, 1, 1, 1],
    [0, 0, 0, 1, 0],
    [1, -1, 0.5, -0.5],
    [0.2, 0.4, -0.2, 0.6, 0, 1, 0.8, -0.4, 0.2, 0.2],
    [-1 / 3, -2 / 3, -1, 1 / 3, 0, -1 / 7, -0.25, -0.6, -1 / 3],
    [...times(12, 0.1), -0.9],
    [0.3141, -0.2718, 0.1414, 0.7321, 0.5772, -0.0693, 0.618, 0.4669, 0.2502, 0.0123, 0.9159],
  ]
  // Too long to enumerate, but differences of one size make it the binomial test.
  const signs = [
    [30, 15],
    [90, 120],
    [540, 460],
  ]
  const input = JSON.stringify([vectors, signs])
  const printed = execFileSync(PYTHON, [join(import.meta.dirname, 'reference.py')], { input, encoding: 'utf8' })
  const [analyses, binomial] = JSON.parse(printed)

  expect(
    vectors.map((vector) => ({ p: signFlipP(vector), paddedP: paddedT(vector).p, interval: paddedT(vector).interval })),
  ).toEqual(
    analyses.map(({ p, paddedP, interval }) => ({
      p: expect.closeTo(p, 12),
      paddedP: expect.closeTo(paddedP, 10),
      interval: interval.map((bound) => expect.closeTo(bound, 7)),
    })),
  )
  expect(signs.map(([up, down]) => signFlipP([...times(up, 1), ...times(down, -1), ...times(20, 0)]))).toEqual(
    binomial.map((p) => expect.closeTo(p, 12)),
  )
})

test.each([40, 3000])('approximates p closely for %i differences that lie on no grid', (length) => {
  const random = seededRandom(length)
  const onGrid = Array.from({ length }, () => (random() < 0.5 + 0.8 / Math.sqrt(length) ? 1 : -1))
  const offGrid = onGrid.map((difference) => difference / Math.PI)
  expect(signFlipP(onGrid)).toBeLessThan(0.9)
  expect(Math.abs(signFlipP(offGrid) - signFlipP(onGrid))).toBeLessThan(0.015)
})

test('Holm keeps the order, and never lets a larger p come out smaller', () => {
  expect(holm([0.04, 0.01, 0.03, 0.6])).toEqual([0.09, 0.04, 0.09, 0.6].map((p) => expect.closeTo(p, 12)))
})

test('small steady gains that a rare collapse could outweigh name no winner', () => {
  const [result] = fixedTest([times(15, 0.1)])
  expect(result.p).toBeLessThan(0.001)
  expect(result.interval[0]).toBeLessThan(0)
  expect(result.verdict).toBe('unclear')
})

test('p is corrected for the number of comparisons, and the interval is not', () => {
  const [alone] = fixedTest([times(6, 1)])
  const [inCompany] = fixedTest([times(6, 1), times(6, 0)])
  expect(alone).toMatchObject({ p: 1 / 32, verdict: 'better' })
  expect(inCompany).toMatchObject({ p: 1 / 16, verdict: 'unclear', interval: alone.interval })
})

test.each([1, 2, 5])('fewestUnits is where a clean sweep first wins, among %i comparisons', (comparisons) => {
  const fewest = fewestUnits({ comparisons, stopEarly: false })
  const sweep = (units) => fixedTest([times(units, -1), ...times(comparisons - 1, times(units, 0))])[0].verdict
  expect([sweep(fewest - 1), sweep(fewest)]).toEqual(['unclear', 'worse'])
})

test('the suggested number of cases gives a verdict about four times in five', () => {
  const seen = [...times(5, 1), ...times(2, -1), ...times(13, 0)]
  const length = unitsNeeded(seen, { comparisons: 1, stopEarly: false })
  const random = seededRandom('power')
  const draw = () => Array.from({ length }, () => seen[Math.floor(random() * seen.length)])
  const wins = Array.from({ length: 400 }, () => fixedTest([draw()])[0]).filter(({ verdict }) => verdict === 'better')
  expect(wins.length / 400).toBeGreaterThan(0.7)
  expect(wins.length / 400).toBeLessThan(0.9)
})
