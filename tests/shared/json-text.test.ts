import fc from 'fast-check'
import { expect, test } from 'vitest'
import { fromJson, markIntegers, toJson, unmarkIntegers } from '#shared/json-text'

test('an integer past 2^53 keeps its digits, and all else is read as JSON.parse reads it', () => {
  const text =
    '{"id":9007199254740993,"ids":[-1234567890123456789],"safe":9007199254740991,"text":"\\" 9007199254740993","float":1234567890123456.5}'
  expect(fromJson(text)).toEqual({
    id: 9007199254740993n,
    ids: [-1234567890123456789n],
    safe: 9007199254740991,
    text: '" 9007199254740993',
    float: 1234567890123456.5,
  })
  expect(toJson(fromJson(text))).toBe(text)
})

test('any value comes back as it was, beside a long integer', () => {
  fc.assert(
    fc.property(fc.json(), fc.bigInt({ min: 2n ** 53n }), (text, id) => {
      const [value, read] = fromJson(`[${text},${id}]`) as unknown[]
      expect([toJson(value), read]).toEqual([JSON.stringify(JSON.parse(text)), id])
    }),
    { seed: 1 },
  )
})

test('marks carry the digits through a library that parses and nests JSON itself', () => {
  const args = JSON.parse(markIntegers('{"id":9007199254740993}'))
  expect(unmarkIntegers(JSON.stringify({ args, text: JSON.stringify(args) }))).toBe(
    '{"args":{"id":9007199254740993},"text":"{\\"id\\":9007199254740993}"}',
  )
})

test('a long integer that is written with `.0`, as pandas writes it, is exact too', () => {
  expect(fromJson('[1234567890123456789.0]')).toEqual([1234567890123456789n])
})
