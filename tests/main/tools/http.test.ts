import { gzipSync } from 'node:zlib'
import { expect, onTestFinished, test, vi } from 'vitest'
import { openTools } from '../../support/bodies'
import { startServer } from '../../support/server'

const KEY = 'secret/key+0123456789'

async function httpTool(respond, http = {}, tool = {}) {
  const server = await startServer(respond)
  onTestFinished(server.close)
  const { call } = openTools({
    '.env': `SEARCH_KEY=${KEY}\nBASE=${server.url}`,
    'tools/search.yaml': { ...tool, http: { url: '{{env.BASE}}/search', query: { q: '{{args.q}}' }, ...http } },
  })
  return { ...server, call: (args = {}, signal?) => call('search', args, signal) }
}

test('the request is filled from defaults, prepared arguments and secrets', async () => {
  const parameters = { type: 'object', properties: { count: { type: 'integer', default: 30 } } }
  const http = {
    method: 'PUT',
    headers: { 'x-key': '{{env.SEARCH_KEY}}' },
    body: { limit: '{{args.count}}' },
    trim: true,
    clamp: { count: { max: 10 } },
    pick: 'hits',
  }
  const { call, requests } = await httpTool(() => ({ hits: ['长城'] }), http, { parameters })
  expect((await call({ q: ' 长 城 ' })).result).toEqual(['长城'])
  expect(requests).toMatchObject([
    { method: 'PUT', url: `/search?q=${encodeURIComponent('长 城')}`, headers: { 'x-key': KEY }, body: { limit: 10 } },
  ])
})

test('the model gets the message for a failure, and the developer the exchange', async () => {
  const { call, url } = await httpTool((_, response) => response.writeHead(404).end('no such index'), {
    errors: { 404: 'Nothing.' },
  })
  expect(await call({ q: 'a' })).toEqual({ error: 'Nothing.', logs: `GET ${url}/search?q=a\n404 no such index\n` })
})

test('a time-out and a refused connection have their messages', async () => {
  const errors = { timeout: 'Too slow.', default: 'Down: {{status}}.' }
  expect((await (await httpTool(() => {}, { errors }, { timeoutMs: 50 })).call()).error).toBe('Too slow.')
  const { call, close } = await httpTool(() => {}, { errors })
  close()
  expect(await call()).toMatchObject({ error: 'Down: no connection.', logs: expect.stringContaining('ECONNREFUSED') })
})

test('Stop is no failure of the tool', async () => {
  const stop = new AbortController()
  const { call } = await httpTool(() => stop.abort())
  await expect(call({}, stop.signal)).rejects.toThrow(/abort/)
})

test('a missing secret is named, and nothing is sent', async () => {
  const { call, requests } = await httpTool(() => ({}), { headers: { 'x-key': '{{env.UNSET_KEY}}' } })
  expect((await call()).error).toContain('UNSET_KEY is not set')
  expect(requests).toEqual([])
})

test('the cache keeps successes, by request, for its time', async () => {
  const { call } = await httpTool((_, response, index) => (index === 0 ? response.writeHead(500).end() : { index }), {
    cacheSeconds: 3600,
    pick: 'index',
  })
  const resultOf = async (q: string) => (await call({ q })).result
  expect([await resultOf('a'), await resultOf('a'), await resultOf('a'), await resultOf('b')]).toEqual([
    undefined,
    1,
    1,
    2,
  ])
  vi.setSystemTime(Date.now() + 3_601_000)
  onTestFinished(() => void vi.useRealTimers())
  expect(await resultOf('a')).toBe(3)
})

test('without a time, nothing is cached', async () => {
  const { call } = await httpTool((_request, _response, index) => index)
  expect([(await call()).result, (await call()).result]).toEqual([0, 1])
})

test('a redirect is followed within the origin, and not beyond it', async () => {
  const elsewhere = await startServer(() => 'elsewhere')
  const places = { '/search?q=near': '/moved', '/search?q=far': elsewhere.url, '/search?q=loop': '/search?q=loop' }
  const { call } = await httpTool(({ url }, response) =>
    places[url] ? response.writeHead(302, { location: places[url] }).end() : 'here',
  )
  expect((await call({ q: 'near' })).result).toBe('here')
  expect((await call({ q: 'far' })).error).toContain('302')
  expect((await call({ q: 'loop' })).error).toContain('302')
  expect(elsewhere.requests).toEqual([])
})

test('a compressed reply is read, and its full size counts towards the limit', async () => {
  const { call } = await httpTool(({ url }, response) =>
    response.setHeader('content-encoding', 'gzip').end(gzipSync(url.endsWith('huge') ? Buffer.alloc(17 << 20) : '晴')),
  )
  expect((await call()).result).toBe('晴')
  expect((await call({ q: 'huge' })).error).toContain('limit of 16 MB')
})

test('an echoed secret is masked before the result is cut, and a base URL is left alone', async () => {
  const echo = ({ headers }, response) => response.end(JSON.stringify([headers['x-key']]).replace('/', '\\/'))
  const http = { headers: { 'x-key': '{{env.SEARCH_KEY}}' }, query: { key: '{{env.SEARCH_KEY}}' }, maxChars: 14 }
  const { call, url } = await httpTool(echo, http)
  expect(await call()).toEqual({
    result: '["[SEARCH_KEY…',
    logs: `GET ${url}/search?key=[SEARCH_KEY]\n200 ["[SEARCH_KEY]"]\n`,
  })
})
