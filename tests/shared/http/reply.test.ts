import { expect, test } from 'vitest'
import { outcomeOfReply } from '#shared/http/reply'

const hits = JSON.stringify({
  data: { hits: [{ title: '北京', at: { km: 0 } }, { title: '{{args.q}}' }] },
  none: [],
  zero: 0,
})
const outcome = (http, text = hits, status = 200, effects?) =>
  outcomeOfReply({ http: { url: '', ...http }, effects }, { status, text }, { q: 'cats' })

test.each([
  [{}, 'plain text', 'plain text'],
  [{}, '{"a":1}', { a: 1 }],
  [{ pick: 'data.hits[0].at' }, hits, { km: 0 }],
  [{ pick: '$.data.hits[0].at' }, hits, { km: 0 }],
  [{ pick: 'zero' }, hits, 0],
  [{ pick: 'data.hits', template: '{{index}}. {{title}} {{at.km}}' }, hits, '1. 北京 0\n2. {{args.q}} '],
  [{ template: '{{args.q}}: {{item}}' }, '["a","b"]', 'cats: a\ncats: b'],
  [{ maxChars: 4 }, '😀😀😀😀😀😀', '😀😀😀…'],
  [{ maxChars: 6 }, '{"a":"long"}', '{"a":…'],
])('%j shapes the reply', (http, text, result) => {
  expect(outcome(http, text)).toEqual({ result })
})

test.each([
  [{ pick: 'none' }, hits],
  [{ pick: 'nowhere' }, hits],
  [{ pick: 'constructor' }, hits],
  [{}, ' '],
  [{}, 'null'],
])('%j of %j is empty', (http, text) => {
  expect(outcome({ ...http, errors: { empty: 'Nothing on {{args.q}}.' } }, text)).toEqual({ error: 'Nothing on cats.' })
})

test('a failure takes its own message, then the default, then ours', () => {
  const errors = { 404: 'No {{args.q}}.', default: 'Failed with {{status}}.' }
  expect(outcome({ errors }, '', 404)).toEqual({ error: 'No cats.' })
  expect(outcome({ errors }, '', 429)).toEqual({ error: 'Failed with 429.' })
  expect(outcome({}, '', 429).error).toContain('limiting requests')
  expect(outcome({}, '', 503)).toEqual({ error: 'The service failed (503).' })
})

test('204 confirms a change, unless content was wanted', () => {
  expect(outcome({}, '', 204)).toEqual({ result: 'ok' })
  expect(outcome({ pick: 'hits' }, '', 204).error).toContain('no results')
})

test.each([200, 201, 202, 204])('an empty %i after a write is a success, whatever was to be picked', (status) => {
  for (const method of ['POST', 'put', 'PATCH', 'DELETE'])
    for (const text of ['', '{}', 'null'])
      expect(outcome({ method, pick: 'id', errors: { empty: 'Nothing.' } }, text, status)).toEqual({ result: 'ok' })
  expect(outcome({ method: 'POST' }, '[]', status)).toEqual({ result: status === 200 ? [] : 'ok' })
  expect(outcome({ method: 'POST', pick: 'id' }, '{"paid":true}', status)).toEqual({ result: 'ok' })
})

test('`effects` says whether an empty reply confirms a write', () => {
  expect(outcome({ method: 'POST' }, '[]', 200, 'read').error).toContain('no results')
  expect(outcome({}, '', 200, 'write')).toEqual({ result: 'ok' })
})
