import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { definitionsOfServer } from '#main/tools/mcp-client'
import { isRunning, openTools, PATIENTLY } from '../../support/bodies'
import { runProject } from '../../support/engine'
import { EVERYTHING_OVER_STDIO, startEverything } from '../../support/mcp'
import { read, tempProject, writeFiles } from '../../support/project'
import { flood, startServer } from '../../support/server'

const KEY = 'mcp-key-0123456789'
const settings = (server: object) => ({ version: 1, mcpServers: { s: server } })
const body = (tool: string, timeoutMs = 50_000) => ({ timeoutMs, mcp: { server: 's', tool } })
const projectOf = (server: object) => ({
  'callsheet.yaml': settings(server),
  '.env': `MCP_KEY=${KEY}\nOTHER_KEY=not-for-the-server`,
  'tools/echo.yaml': { timeoutMs: 50_000, mcp: { server: 's' } },
  'tools/sum.yaml': body('get-sum'),
  'tools/env.yaml': body('get-env'),
  'tools/image.yaml': body('get-tiny-image'),
  'tools/structured.yaml': body('get-structured-content'),
  'tools/slow.yaml': body('trigger-long-running-operation', 50),
  'tools/absent.yaml': body('no-such-tool'),
})

/** Notes the server's process ID in the project's folder. */
const NOTE_PID = ['--import', 'data:text/javascript,import fs from "fs"; fs.writeFileSync("pid", `${process.pid}`)']

test.each(['stdio', 'Streamable HTTP'])('calls the reference server over %s', async (transport) => {
  const { call } = openTools(
    projectOf(transport === 'stdio' ? EVERYTHING_OVER_STDIO : { url: (await startEverything()).url }),
  )
  const [echo, sum] = await Promise.all([call('echo', { message: '你好' }), call('sum', { a: 2, b: 3 })])
  expect([echo.result, sum.result]).toEqual(['Echo: 你好', 'The sum of 2 and 3 is 5.'])
  expect((await call('structured', { location: 'Chicago' })).result).toMatchObject({ temperature: expect.any(Number) })
  expect((await call('image')).result).toContain('[image image/png]')
  expect((await call('sum', { a: 'two' })).error).toMatch(/invalid/i)
  expect((await call('absent')).error).toContain('no-such-tool')
  expect((await call('slow', { duration: 1, steps: 1 })).error).toBe('The tool did not finish within 50 ms.')
  expect((await call('echo', { message: 'again' })).result).toBe('Echo: again')
})

test('a model’s call reaches the server, and its result the answer', async () => {
  const { trial } = await runProject(
    tempProject({
      'callsheet.yaml': settings({ url: (await startEverything()).url }),
      'tools/sum.yaml': {
        ...body('get-sum'),
        parameters: {
          type: 'object',
          properties: { a: { type: 'number' }, b: { type: 'number' } },
          required: ['a', 'b'],
        },
      },
      'cases/all.yaml': [
        { id: 'a', input: 'The sum of 40 and 2?', expect: { calls: [{ tool: 'sum' }], answer: { $contains: '42' } } },
      ],
    }),
  )
  expect(trial.status).toBe('pass')
})

test('a process gets only the secrets that it names, restarts after a crash or an edit, and ends with the project', async () => {
  const server = {
    command: process.execPath,
    args: [...NOTE_PID, ...EVERYTHING_OVER_STDIO.args],
    env: { TOKEN: '{{env.MCP_KEY}}' },
  }
  const { call, dir, workspace } = openTools(projectOf(server))
  const environment = async () => JSON.parse((await call('env')).result ?? '{}')
  const pids: number[] = []
  const notePid = () => pids.push(Number(read(dir, 'pid')))

  const seen = await environment()
  expect([seen.TOKEN, seen.OTHER_KEY]).toEqual(['[MCP_KEY]', undefined])
  notePid()
  process.kill(pids[0], 'SIGKILL')
  await expect.poll(environment, PATIENTLY).toHaveProperty('TOKEN')
  notePid()
  writeFiles(dir, { '.env': 'MCP_KEY=short' })
  expect((await environment()).TOKEN).toBe('short')
  notePid()
  await workspace.bodies.close()
  expect(new Set(pids).size).toBe(3)
  await expect.poll(() => pids.filter(isRunning), PATIENTLY).toEqual([])
})

test('Stop does not wait for a server that never answers, and closing ends it', async () => {
  const { call, dir, workspace } = openTools(
    projectOf({ command: process.execPath, args: [...NOTE_PID, '-e', 'setInterval(() => {}, 999)'] }),
  )
  const stop = new AbortController()
  const outcome = call('echo', {}, stop.signal).catch(() => 'stopped')
  await expect.poll(() => existsSync(join(dir, 'pid')) && read(dir, 'pid'), PATIENTLY).toBeTruthy()
  stop.abort()
  expect(await outcome).toBe('stopped')
  await workspace.bodies.close()
  await expect.poll(() => isRunning(Number(read(dir, 'pid'))), PATIENTLY).toBe(false)
})

test('headers are filled, the tools are listed, and a forgotten session is made afresh', async () => {
  const everything = await startEverything()
  const server = { url: everything.url, headers: { authorization: 'Bearer {{env.MCP_KEY}}' } }
  const { call, workspace } = openTools(projectOf(server))
  expect(await definitionsOfServer(workspace, server)).toContainEqual(
    expect.objectContaining({ name: 'echo', parameters: expect.objectContaining({ required: ['message'] }) }),
  )
  await call('echo', { message: 'a' })
  everything.forgetSessions()
  expect((await call('echo', { message: 'b' })).result).toBe('Echo: b')
  expect(new Set(everything.headers.map(({ authorization }) => authorization))).toEqual(new Set([`Bearer ${KEY}`]))
})

test('a server that cannot be reached gets an error with the reason', async () => {
  const errorOf = async (server: object) => (await openTools(projectOf(server)).call('echo')).error
  expect(await errorOf({ command: './no-such-server' })).toMatch(/Cannot connect.*no-such-server.*ENOENT/)
  expect(await errorOf({ command: process.execPath, args: ['-e', 'console.error("Set DB_URL.")'] })).toContain(
    'Set DB_URL.',
  )
  const endless = await startServer((_, response) => flood(response.setHeader('content-type', 'application/json')))
  expect(await errorOf({ url: endless.url })).toContain('limit of 16 MB')
  const elsewhere = await startServer(() => ({}))
  const moved = await startServer((_, response) => response.writeHead(307, { location: elsewhere.url }).end())
  expect(await errorOf({ url: moved.url })).toContain('redirect')
  expect(elsewhere.requests).toEqual([])
  elsewhere.close()
  expect(await errorOf({ url: elsewhere.url })).toContain('ECONNREFUSED')
})
