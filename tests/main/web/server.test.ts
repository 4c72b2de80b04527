import { once } from 'node:events'
import { request } from 'node:http'
import { text } from 'node:stream/consumers'
import { afterAll, beforeAll, expect, test, vi } from 'vitest'
import { serveApp } from '#main/web/server'
import { tempDir, tempProject } from '../../support/project'

let app
beforeAll(async () => {
  vi.stubEnv('CALLSHEET_HOME', tempDir())
  app = await serveApp(tempProject({ 'callsheet.yaml': { version: 1, name: 'Private' } }))
})
afterAll(() => app.close())

async function send(path, headers = {}, method = 'POST') {
  const { hostname, port, search } = new URL(app.url)
  const sent = request({ hostname, port, method, headers, path: path.replace('?TOKEN', search) }).end(
    method === 'POST' ? '{"project":null,"input":{}}' : undefined,
  )
  const [response] = await once(sent, 'response')
  return { status: response.statusCode, headers: response.headers, body: await text(response) }
}

test('answers its own page on loopback, under a strict policy', async () => {
  expect(app.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=[\w-]{32}$/)
  expect((await send('/api/app.state?TOKEN', { origin: new URL(app.url).origin })).body).toContain('Private')
  expect((await send('/?TOKEN', {}, 'GET')).headers['content-security-policy']).toContain("default-src 'none'")
})

test.each([
  ['no token', '/api/app.state', {}, 401],
  ['a wrong token', `/api/app.state?token=${'x'.repeat(32)}`, {}, 401],
  ['events with no token', '/events', {}, 401],
  ['a foreign Host', '/api/app.state?TOKEN', { host: 'attacker.example' }, 403],
  ['a foreign Origin', '/api/app.state?TOKEN', { origin: 'http://attacker.example' }, 403],
  ['an opaque Origin', '/api/app.state?TOKEN', { origin: 'null' }, 403],
  ['a path out of the assets', '/assets/..%2f..%2f..%2fpackage.json', {}, 404],
])('refuses %s', async (_, path, headers, status) => {
  expect(await send(path, headers)).toMatchObject({ status, body: expect.not.stringContaining('Private') })
})
