import { expect, test } from 'vitest'
import { starterExpectation } from '#shared/matchers/starter-expectation'
import { moveParameter } from '#shared/refactor/refactor'
import { hiddenKeywords, starterArguments, withType } from '#shared/schema/form'
import { cursorAt } from '#shared/schema/navigate'

test('a new type drops what the form showed for the old one, and keeps what it cannot show', () => {
  const node = { type: ['string', 'null'], description: 'A tag', pattern: 'a', 'x-note': 1, oneOf: [] }
  expect(hiddenKeywords(node)).toEqual(['x-note', 'oneOf'])
  expect(withType(node, 'array')).toEqual({
    type: ['array', 'null'],
    description: 'A tag',
    'x-note': 1,
    oneOf: [],
    items: { type: 'string' },
  })
  expect(withType({ type: 'number', minimum: 1 }, 'integer')).toEqual({ type: 'integer', minimum: 1 })
})

test('a removed property is no longer required', () => {
  const tools = { t: { parameters: { properties: { a: {}, b: {} }, required: ['a'] } } }
  const project = { settings: {}, tools, suites: {}, variants: {}, sources: {}, problems: [] }
  const [edit] = moveParameter(project, 't', { from: ['a'], to: null })
  expect(edit.after.parameters).toEqual({ properties: { b: {} } })
})

test('starter arguments hold the required keys, and end where a schema refers to itself', () => {
  const properties = {
    city: { examples: ['Beijing'] },
    days: { type: 'integer' },
    unit: { enum: ['c'] },
    next: { $ref: '#' },
  }
  const starter = starterArguments(cursorAt({ type: 'object', properties, required: ['city', 'days', 'next'] }))
  expect(starter).toEqual({ city: 'Beijing', days: 0, next: expect.objectContaining({ city: 'Beijing' }) })
})

test('a starter expectation accepts any value where the schema suggests none', () => {
  const all = (properties) => ({ type: 'object', properties, required: Object.keys(properties) })
  const schema = all({
    city: { examples: ['Beijing'] },
    path: { type: 'string' },
    range: all({ days: { type: 'integer' }, tags: { type: 'array' } }),
    filter: { default: { $gt: 0 } },
  })
  expect(starterExpectation(cursorAt(schema))).toEqual({
    city: 'Beijing',
    path: { $any: true },
    range: { days: { $any: true }, tags: { $any: true } },
    filter: { $literal: { $gt: 0 } },
  })
})
