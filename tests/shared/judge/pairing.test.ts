import fc from 'fast-check'
import { expect, test } from 'vitest'
import { acceptActual } from '#shared/judge/accept'
import { bestAssignment } from '#shared/matchers/assignment'
import { judge } from '#shared/judge/judge'
import { offerTool } from '#shared/runs/applied-variant'

const SEEDED = { seed: 20261225, numRuns: 3000 }
const tools = ['a', 'b'].map((id) => offerTool(id, {}))
const tool = fc.constantFrom('a', 'a', 'b')
const digit = fc.integer({ min: 0, max: 2 })
const digits = fc.uniqueArray(digit, { minLength: 1 })

const wanted = fc.record({
  tool,
  values: digits,
  results: digits,
  step: digit,
  optional: fc.constantFrom(false, false, true),
})
const made = fc.record({ tool, value: digit, result: fc.constantFrom(0, 0, 1), turn: fc.integer({ min: 1, max: 3 }) })
const world = fc.record({
  wants: fc.array(wanted, { maxLength: 4 }),
  calls: fc.array(made, { maxLength: 5 }),
  hasSteps: fc.boolean(),
  extraCalls: fc.boolean(),
})

function play({ wants, calls, hasSteps, extraCalls }) {
  const expected = wants.map(({ tool, values, results, step, optional }) => ({
    tool,
    optional,
    args: { value: { $oneOf: values } },
    result: { $oneOf: results },
    ...(hasSteps && { step }),
  }))
  const actual = calls.map(({ tool, value, result, turn }, index) => ({
    id: `c${index}`,
    turn,
    name: tool,
    tool,
    args: { value },
    result,
    durationMs: 0,
  }))
  const turns = [1, 2, 3, 4].map((turn) => ({
    text: 'done',
    durationMs: 0,
    calls: actual.filter((call) => call.turn === turn),
  }))
  const testCase = { id: 'case', input: '', expect: { calls: expected, extraCalls } }
  const transcript = { turns, ending: 'answer', answer: 'done' }
  return { testCase, transcript, verdict: judge(testCase, transcript, tools, false) }
}

/** Tries every way to give each expected call a call of its own, straight from the format's rules. */
function passesByBruteForce({ wants, calls, hasSteps, extraCalls }, pairs = []) {
  if (wants.length === 0) {
    const isInOrder = pairs.every(([want, call]) =>
      pairs.every(([other, its]) => other.step >= want.step || its.turn < call.turn),
    )
    return (extraCalls || calls.length === 0) && (!hasSteps || isInOrder)
  }
  const [want, ...rest] = wants
  const goOn = (left, paired) => passesByBruteForce({ wants: rest, calls: left, hasSteps, extraCalls }, paired)
  const fits = (call) =>
    call.tool === want.tool && want.values.includes(call.value) && want.results.includes(call.result)
  return (
    (want.optional && goOn(calls, pairs)) ||
    calls.some((call, index) => fits(call) && goOn(calls.toSpliced(index, 1), [...pairs, [want, call]]))
  )
}

test('a trial passes exactly where brute force finds a pairing', () => {
  const seen = { pass: 0, fail: 0 }
  fc.assert(
    fc.property(world, (one) => {
      const { status } = play(one).verdict
      seen[status]++
      expect(status).toBe(passesByBruteForce(one) ? 'pass' : 'fail')
    }),
    SEEDED,
  )
  expect(Math.min(seen.pass, seen.fail)).toBeGreaterThan(400)
})

test('the order in which either side is listed changes no verdict', () => {
  fc.assert(
    fc.property(world, (one) => {
      const [forward, backward] = [one, { ...one, wants: one.wants.toReversed(), calls: one.calls.toReversed() }].map(
        (it) => play(it).verdict,
      )
      expect([backward.status, backward.cause, backward.causes.toSorted()]).toEqual([
        forward.status,
        forward.cause,
        forward.causes.toSorted(),
      ])
    }),
    SEEDED,
  )
})

test('accepting what happened always makes the trial pass', () => {
  fc.assert(
    fc.property(world, (one) => {
      const { testCase, transcript, verdict } = play(one)
      expect(judge(acceptActual(testCase, verdict, false), transcript, tools, false).message).toBe('')
    }),
    SEEDED,
  )
})

test('the assignment has the greatest total that brute force finds', () => {
  const best = ([row, ...rows], taken = []) =>
    row
      ? Math.max(
          best(rows, taken),
          ...row.map((gain, column) => (taken.includes(column) ? 0 : gain + best(rows, [...taken, column]))),
        )
      : 0
  const matrix = fc
    .integer({ min: 1, max: 5 })
    .chain((width) => fc.array(fc.array(fc.nat(9), { minLength: width, maxLength: width }), { maxLength: 5 }))
  fc.assert(
    fc.property(matrix, (gains) => {
      const columns = bestAssignment(gains)
      const used = columns.filter((column) => column !== undefined)
      expect(new Set(used).size).toBe(used.length)
      expect(columns.reduce((sum, column, row) => sum + (gains[row][column] ?? 0), 0)).toBe(best(gains))
    }),
    { ...SEEDED, numRuns: 500 },
  )
})

test('of a thousand calls in one turn, just the wrong one is blamed', () => {
  const args = Array.from({ length: 1000 }, (_, page) => ({ page, title: 'é' }))
  const calls = args.toReversed().map(({ page }, index) => {
    return { id: `c${index}`, turn: 1, name: 'a', tool: 'a', args: { page: page === 7 ? -7 : page, title: 'e\u0301' } }
  })
  const testCase = { id: 'wide', input: 'Read it all.', expect: { calls: args.map((args) => ({ tool: 'a', args })) } }
  const transcript = { turns: [{ text: '', durationMs: 0, calls }], ending: 'first-turn', answer: null } as const
  const wrong = judge(testCase, transcript, tools, true).calls.filter(({ state }) => state !== 'same')
  expect(wrong).toMatchObject([{ state: 'changed', expected: { args: { page: 7 } }, actual: { args: { page: -7 } } }])
})

test.each([
  ['$text', (page) => ({ $text: `page é${page}` })],
  ['$loose', (page) => ({ $loose: `page é${page}` })],
  ['$regex', (page) => ({ $regex: `É${page}$` })],
  ['$oneOf', (page) => ({ $oneOf: [page, { $loose: `page é${page}` }] })],
])('the same holds where they are expected through %s', (_name, titleOf) => {
  const pages = Array.from({ length: 1000 }, (_, page) => page)
  const calls = pages.toReversed().map((page, index) => {
    return {
      id: `c${index}`,
      turn: 1,
      name: 'a',
      tool: 'a',
      args: { title: page === 7 ? 'Other' : ` PAGE  E\u0301${page}` },
    }
  })
  const expected = pages.map((page) => ({ tool: 'a', args: { title: titleOf(page) } }))
  const transcript = { turns: [{ text: '', durationMs: 0, calls }], ending: 'first-turn', answer: null } as const
  const { calls: diffs } = judge(
    { id: 'wide', input: 'Read it all.', expect: { calls: expected } },
    transcript,
    tools,
    true,
  )
  expect(diffs.filter(({ state }) => state !== 'same')).toMatchObject([
    { expected: expected[7], actual: { args: { title: 'Other' } } },
  ])
})
