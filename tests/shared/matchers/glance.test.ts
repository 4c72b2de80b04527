import fc from 'fast-check'
import { expect, test } from 'vitest'
import { countMisses, Glance } from '#shared/matchers/glance'
import { matches } from '#shared/matchers/match'
import { cursorAt } from '#shared/schema/navigate'

const text = fc.constantFrom('', 'é', 'e\u0301', ' É ', '1')
const number = fc.constantFrom(0, 1, 1n, 1.5)
const scalar = fc.oneof(text, number, fc.constantFrom(null, true))
const list = (item) => fc.array(item, { maxLength: 2 })
const object = (item) => fc.record({ a: item, b: item }, { requiredKeys: [], noNullPrototype: true })
const matcher = (operands) => fc.record(operands, { noNullPrototype: true })

const { value, expectation } = fc.letrec((tie) => {
  const inner = tie('expectation')
  return {
    value: fc.oneof({ maxDepth: 2 }, scalar, list(tie('value')), object(tie('value'))),
    expectation: fc.oneof(
      { maxDepth: 3 },
      scalar,
      list(inner),
      object(inner),
      ...['$text', '$loose', '$regex'].map((name) => matcher({ [name]: text })),
      ...['$near', '$min'].map((name) => matcher({ [name]: number })),
      ...['$oneOf', '$allOf', '$unordered'].map((name) => matcher({ [name]: list(inner) })),
      ...['$not', '$optional', '$contains'].map((name) => matcher({ [name]: inner })),
      ...['$any', '$absent', '$rubric'].map((name) => fc.constant({ [name]: name === '$rubric' ? 'Polite.' : true })),
      matcher({ $literal: tie('value') }),
    ),
  }
})

const schema = { properties: { a: { default: 'é' }, b: { properties: { a: { default: 1 } } } } }
const missesOf = (expected, sent) => countMisses(expected, new Glance(sent, cursorAt(schema)))

test('a glance never finds a miss where a diff finds none', () => {
  const circumstances = fc.record({ extraKeys: fc.boolean(), nulls: fc.subarray([['a'], ['b']]), pass: fc.boolean() })
  let passes = 0
  fc.assert(
    fc.property(object(expectation), object(value), circumstances, (expected, sent, { pass, ...options }) => {
      if (!matches(expected, sent, { ...options, schema, rulings: { on: () => ({ pass }) } })) return
      passes++
      expect(missesOf(expected, sent)).toBe(0)
    }),
    { seed: 20270101, numRuns: 20_000 },
  )
  expect(passes).toBeGreaterThan(500)
})

test.each([
  [{ a: { $regex: '^x' }, b: { $near: 2 } }, { a: 'y', b: 3 }, 2],
  [{ a: { $oneOf: ['x', { $loose: 'Y' }] } }, { a: 'z' }, 1],
  [{ b: { a: [1, 2] } }, { b: { a: [1, 3] } }, 1],
  [{ b: 1 }, { c: 1 }, 1],
  [{ a: 'é' }, {}, 0],
  [{ $oneOf: [{ a: 1 }, { b: 1 }] }, { a: 2 }, 1],
])('a glance counts the keys that are surely wrong: %j', (expected, sent, misses) => {
  expect(missesOf(expected, sent)).toBe(misses)
})
