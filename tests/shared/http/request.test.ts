import fc from 'fast-check'
import { expect, test } from 'vitest'
import { buildRequest, prepareArguments } from '#shared/http/request'

const secrets = { KEY: 'k/1+2', BASE: 'https://api.example/v2' }
const build = (http, args = {}) => buildRequest(http, args, (name) => secrets[name])

test('each value is encoded for its place', () => {
  const http = {
    method: 'post',
    url: '{{env.BASE}}/cities/{{ args.city }}?v=1#top',
    query: { q: 'in {{args.city}}', tag: '{{args.tags}}', page: '{{args.absent}}', key: '{{env.KEY}}', n: 2 },
    headers: { Authorization: 'Bearer {{env.KEY}}', 'X-City': '{{args.city}}', 'X-Absent': '{{args.absent}}' },
    body: { near: '{{args.place}}', first: '{{args.tags[0]}}', note: '"{{args.place.lat}}"', gone: '{{args.absent}}' },
  }
  expect(build(http, { city: '京/a b', tags: ['x&y', 'z'], place: { lat: 1.5 } })).toEqual({
    method: 'POST',
    url: 'https://api.example/v2/cities/%E4%BA%AC%2Fa%20b?v=1&q=in%20%E4%BA%AC%2Fa%20b&tag=x%26y&tag=z&key=k%2F1%2B2&n=2',
    headers: { authorization: 'Bearer k/1+2', 'x-city': '%E4%BA%AC/a b', 'content-type': 'application/json' },
    body: JSON.stringify({ near: { lat: 1.5 }, first: 'x&y', note: '"1.5"' }),
  })
})

test('a body goes as a form where its content type says so', () => {
  const headers = { 'Content-Type': 'application/x-www-form-urlencoded' }
  expect(build({ url: 'http://a.example', headers, body: { q: '{{args.q}}', n: 1 } }, { q: 'a&b' }).body).toBe(
    'q=a%26b&n=1',
  )
})

test('a plain-text body goes without quotes', () => {
  const http = { url: 'http://a.example', headers: { 'content-type': 'text/plain' }, body: 'Say {{args.q}}' }
  expect(build(http, { q: '"hi"' }).body).toBe('Say "hi"')
})

test('no argument changes the host, the shape of the path or another value, nor names a secret', () => {
  const piece = fc.constantFrom(...'/\\?#&=@:.% "\r\n\0', '..', '%2e', '{{env.KEY}}', '$&', '北')
  const http = {
    url: 'https://api.example/a/{{args.x}}/b',
    query: { q: '{{args.x}}', fixed: '1' },
    headers: { 'x-q': 'is {{args.x}}' },
    body: { q: 'is {{args.x}}' },
  }
  const values = fc.string({ unit: piece, minLength: 1 }).filter((x) => x !== '.' && x !== '..')
  const property = fc.property(values, (x) => {
    const { url, headers, body } = build(http, { x })
    const { host, pathname, searchParams } = new URL(url)
    expect([host, ...pathname.split('/').map(decodeURIComponent)]).toEqual(['api.example', '', 'a', x, 'b'])
    expect([...searchParams]).toEqual([
      ['q', x],
      ['fixed', '1'],
    ])
    expect(headers['x-q']).toMatch(/^[ -~]*$/)
    expect(headers['x-q']).not.toContain(secrets.KEY)
    expect(JSON.parse(body!)).toEqual({ q: `is ${x}` })
  })
  fc.assert(property, { seed: 3, numRuns: 300 })
})

test.each([
  ['https://{{args.x}}/a', 'b.example', /host/],
  ['https://a.example{{args.x}}', '.b.example', /host/],
  ['https://a.example:{{args.x}}/', '1', /host/],
  ['{{args.x}}', 'https://b.example/', /host/],
  ['https://a.example/a/{{args.x}}', '..', /cannot be "\.\."/],
  ['https://a.example/a/{{args.x}}/b', '', /cannot be ""/],
  ['file:///notes.txt', '', /not an http or https address/],
])('%s with %j is refused', (url, x, message) => {
  expect(() => build({ url }, { x })).toThrow(message)
})

test('arguments are trimmed and clamped only where that is asked for', () => {
  const args = { q: ' a b ', low: 0, high: 99, free: 99 }
  const clamp = { low: { min: 1 }, high: { min: 1, max: 10 } }
  expect(prepareArguments({ url: '', trim: true, clamp }, args)).toEqual({ q: 'a b', low: 1, high: 10, free: 99 })
  expect(prepareArguments({ url: '' }, args)).toEqual(args)
})
