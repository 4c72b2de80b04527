import { expect, test } from 'vitest'
import { reviewHttp } from '#shared/http/review'

test('finds the parameters that are left out, and the placeholders that name none', () => {
  const http = {
    url: '{{env.BASE}}/{{args.id}}',
    query: { q: '{{args.qeury}}' },
    body: ['{{args.place.lat}}', '{{args.a.b}}'],
  }
  expect(reviewHttp(http, ['id', 'query', 'place', 'a.b'])).toEqual({ unsent: ['query'], unknown: ['qeury'] })
})

test.each([
  ['api.example/search', /not an http or https address/],
  ['https://{{args.city}}.api.example/', /host/],
  ['https://{{env.REGION}}{{args.city}}/', /host/],
])('%s is a mistake', (url, message) => {
  expect(reviewHttp({ url }, ['city']).urlMistake).toMatch(message)
})
