import { createMcpHandler, McpServer } from '@modelcontextprotocol/server'
import { once } from 'node:events'
import { createServer, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { expect, onTestFinished, test } from 'vitest'
import { z } from 'zod'
import { readServer } from '#main/tools/mcp-client'
import { openTools } from '../../support/bodies'
import { ROOT } from '../../support/cli'

const ID = 9007199254740993n

/** Written by hand, since a server on the SDK would round. It answers with the line that it got. */
function answer(line: string) {
  const { id, method, params } = JSON.parse(line)
  const results: Record<string, string> = {
    initialize: `{"protocolVersion":"${params?.protocolVersion}","capabilities":{"tools":{}},"serverInfo":{"name":"s","version":"1"}}`,
    'tools/list': '{"tools":[{"name":"t","inputSchema":{"type":"object","examples":[9007199254740993]}}]}',
    'tools/call': `{"content":[],"structuredContent":{"next":9007199254740995,"got":${JSON.stringify(line)}}}`,
  }
  return id === undefined ? '' : `{"jsonrpc":"2.0","id":${id},"result":${results[method]}}`
}

async function listen(handle: (body: string, headers: Record<string, string>, response: ServerResponse) => unknown) {
  const server = createServer(async (request, response) =>
    request.method === 'POST' ? handle(await text(request), request.headers, response) : response.writeHead(405).end(),
  )
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp` }
}

function reply(response: ServerResponse, body: string, asEvents = false) {
  const json = answer(body)
  if (!json) return response.writeHead(202).end()
  response.setHeader('content-type', asEvents ? 'text/event-stream' : 'application/json')
  response.end(asEvents ? `id: 12345678901234567890\r\ndata: ${json}\r\n\r\n` : json)
}

const toolsOf = (server: object, env = '') =>
  openTools({
    'callsheet.yaml': { version: 1, mcpServers: { s: server } },
    'tools/t.yaml': { timeoutMs: 50_000, mcp: { server: 's' } },
    '.env': env,
  })

const overStdio = (code: string) => ({
  command: process.execPath,
  args: ['--input-type=module', '-e', code],
  cwd: ROOT,
})

const EXACT_SERVERS = {
  stdio: async () =>
    overStdio(`import { createInterface } from 'node:readline'; console.log('Starting')
      for await (const line of createInterface(process.stdin)) console.log((${answer})(line))`),
  JSON: () => listen((body, _, response) => reply(response, body)),
  events: () => listen((body, _, response) => reply(response, body, true)),
}

test.each(Object.entries(EXACT_SERVERS))('long integers keep their digits over %s', async (_, start) => {
  const server = await start()
  const { call, workspace } = toolsOf(server)
  expect((await call('t', { id: ID })).result).toEqual({
    next: ID + 2n,
    got: expect.stringContaining(`"arguments":{"id":${ID}}`),
  })
  expect((await readServer(workspace, server)).tools[0]!.inputSchema.examples).toEqual([ID])
})

test.each([
  [404, 'Not found'],
  [400, 'Bad Request: No valid session ID provided'],
])('after a %s for a forgotten session, each call is carried out once', async (status, refusal) => {
  let session = 0
  let finishSlow = () => {}
  const done: number[] = []
  const { call } = toolsOf(
    await listen((body, headers, response) => {
      const { method, params } = JSON.parse(body)
      if (method === 'initialize') response.setHeader('mcp-session-id', ++session)
      else if (headers['mcp-session-id'] !== String(session)) return response.writeHead(status).end(refusal)
      const n = method === 'tools/call' ? params.arguments.n : undefined
      if (n !== undefined) done.push(n)
      if (n === 0) finishSlow = () => reply(response, body)
      else if (n === 9) response.writeHead(500).end('The session store is down')
      else reply(response, body)
    }),
  )
  const slow = call('t', { n: 0 })
  await expect.poll(() => done).toEqual([0])
  session++
  const outcomes = await Promise.all([1, 2, 3].map((n) => call('t', { n })))
  finishSlow()
  expect([...outcomes, await slow].map(({ error }) => error)).toEqual(Array(4).fill(undefined))
  expect((await call('t', { n: 9 })).error).toContain('The session store is down')
  expect([done.sort(), session]).toEqual([[0, 1, 2, 3, 9], 3])
})

test('a 401 says which variable to mend, or how to give a token', async () => {
  const server = await listen((_body, _headers, response) => response.writeHead(401).end())
  expect((await toolsOf(server).call('t')).error).toMatch(/wants a token \(401\).*Authorization: Bearer.*--env/)
  const withToken = { ...server, headers: { Authorization: 'Bearer {{env.DESK_TOKEN}}' } }
  expect((await toolsOf(withToken, 'DESK_TOKEN=old').call('t')).error).toContain('refused the token in DESK_TOKEN')
})

function modernServer(Server: typeof McpServer, zod: typeof z) {
  const server = new Server({ name: 'modern', version: '1' }, { instructions: 'Be brief.' })
  const inputSchema = zod.object({ region: zod.string().meta({ 'x-mcp-header': 'Region' }), id: zod.number() })
  server.registerTool('t', { inputSchema }, ({ region }) => ({ content: [{ type: 'text', text: region }] }))
  return server
}

const MODERN_SERVERS = {
  stdio: async () =>
    overStdio(`import { McpServer } from '@modelcontextprotocol/server'; import { z } from 'zod'
      import { serveStdio } from '@modelcontextprotocol/server/stdio'
      serveStdio(() => (${modernServer})(McpServer, z), { legacy: 'reject' })`),
  HTTP() {
    const handler = createMcpHandler(() => modernServer(McpServer, z), { legacy: 'reject' })
    return listen(async (body, headers, response) => {
      const answered = await handler.fetch(new Request('http://127.0.0.1/mcp', { method: 'POST', body, headers }))
      response.writeHead(answered.status, Object.fromEntries(answered.headers)).end(await answered.text())
    })
  },
}

test.each(Object.entries(MODERN_SERVERS))(
  'a server of 2026-07-28 alone is read and called over %s',
  async (_, start) => {
    const server = await start()
    const { call, workspace } = toolsOf(server)
    expect(await readServer(workspace, server)).toMatchObject({
      name: 'modern',
      instructions: 'Be brief.',
      tools: [{}],
    })
    expect(await call('t', { region: 'eu', id: ID })).toMatchObject({ result: 'eu' })
  },
)

test('a server of a later revision gets a plain message', async () => {
  const error = { code: -32022, message: 'Unsupported protocol version', data: { supported: ['2031-01-01'] } }
  const server = await listen((body, _, response) =>
    response.writeHead(400).end(JSON.stringify({ jsonrpc: '2.0', id: JSON.parse(body).id, error })),
  )
  expect((await toolsOf(server).call('t')).error).toContain('speaks only revision 2031-01-01')
})
