import { describe, expect, test } from 'vitest'
import { EQUAL, simulate, UNEQUAL } from './simulation'

const ROUNDS = 300
/** Two standard errors of a share near 5%. `npm run bench:statistics` runs many more rounds. */
const SIMULATION_ERROR = 2 * Math.sqrt((0.05 * 0.95) / ROUNDS)
const TITLE = '$world: $cases cases, $repeats repeats, $variants variants'

describe.each([false, true])('stopping early: %s', (stopEarly) => {
  test.each(EQUAL)(`names few winners between equal wordings, ${TITLE}`, (scenario) => {
    const { winners, coverage } = simulate(scenario, stopEarly, ROUNDS)
    expect(winners).toBeLessThanOrEqual(0.05 + SIMULATION_ERROR)
    expect(coverage).toBeGreaterThanOrEqual(0.93)
  })

  test.each(UNEQUAL)(`measures a true gain, ${TITLE}`, (scenario) => {
    const { winners, coverage, medianShareOfCalls } = simulate(scenario, stopEarly, ROUNDS)
    expect(coverage).toBeGreaterThanOrEqual(0.93)
    if (scenario.cases < 200) return
    expect(winners).toBeGreaterThanOrEqual(0.99)
    expect(medianShareOfCalls).toBeLessThanOrEqual(stopEarly ? 0.3 : 1)
  })
})
