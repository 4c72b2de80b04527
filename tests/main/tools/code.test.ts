import { existsSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { isRunning, openTools, PATIENTLY } from '../../support/bodies'
import { ROOT, spawnCli } from '../../support/cli'
import { runProject } from '../../support/engine'
import { read, tempProject, writeFiles } from '../../support/project'

const codeFiles = (source: string, tool = {}) => ({ 'tools/t.yaml': { code: './t.ts', ...tool }, 'tools/t.ts': source })

test('async TypeScript imports files and the project’s packages, reads .env, and its console is kept', async () => {
  const { call } = openTools({
    '.env': 'CITY=Shanghai',
    'node_modules/shout/package.json': '{ "main": "main.js" }',
    'node_modules/shout/main.js': 'exports.shout = (text) => text.toUpperCase()',
    'lib/mark.ts': 'export const mark: string = "！"',
    ...codeFiles(`
      import { shout } from 'shout'
      import { mark } from '../lib/mark'
      const { basename } = require('node:path')
      export default async ({ text }: { text: string }) => {
        console.log('got', { text })
        return [await Promise.resolve(shout(text) + mark), process.env.CITY, basename(__filename)]
      }`),
  })
  expect(await call('t', { text: 'hi' })).toEqual({
    result: ['HI！', 'Shanghai', 't.ts'],
    logs: "got { text: 'hi' }\n",
  })
})

test('a named export may be a function, a LangChain tool, or a class of one', async () => {
  const { call, dir } = openTools({
    'tools/plain.yaml': { timeoutMs: 50_000, code: '../agent.ts#plain' },
    'tools/made.yaml': { code: '../agent.ts#made' },
    'tools/class.yaml': { code: '../agent.ts#Halve' },
    'tools/missing.yaml': { code: '../agent.ts#missing' },
    'agent.ts': `
      import { StructuredTool, tool } from '@langchain/core/tools'
      import { z } from 'zod'
      const schema = z.object({ n: z.number() })
      export const plain = () => {}
      export const made = tool(async ({ n }) => 'twice is ' + n * 2, { name: 'made', schema })
      export class Halve extends StructuredTool {
        name = 'halve'; description = ''; schema = schema
        async _call({ n }) { return n / 2 }
      }`,
  })
  symlinkSync(join(ROOT, 'node_modules'), join(dir, 'node_modules'), 'junction')
  expect(await call('plain')).toEqual({ result: null })
  expect(await call('made', { n: 4 })).toEqual({ result: 'twice is 8' })
  expect(await call('class', { n: 4 })).toEqual({ result: 2 })
  expect((await call('missing')).error).toContain("The module's export `missing` is missing.")
})

test('with `state: shared` a module keeps its state until it, an import or a variable that it reads is edited', async () => {
  const { call, dir } = openTools({
    'tools/step.ts': 'export const step = 1',
    ...codeFiles(
      `import { step } from './step'; let n = Number(process.env.START ?? 0); export default () => (n += step)`,
      { state: 'shared' },
    ),
  })
  const next = async () => (await call('t')).result
  expect([await next(), await next()]).toEqual([1, 2])
  writeFiles(dir, { 'tools/step.ts': 'export const step = 10' })
  expect([await next(), await next()]).toEqual([10, 20])
  writeFiles(dir, { '.env': 'START=100' })
  expect(await next()).toBe(110)
})

test.each([
  ['export default (=> 1', /does not compile\. tools\/t\.ts:1: /],
  ['import "absent"', /Cannot find the package "absent"/],
  ['throw new Error("No database.")', /tools\/t\.ts could not be loaded\. No database\./],
])('%s gets an error that names the cause', async (source, message) => {
  expect((await openTools(codeFiles(source)).call('t')).error).toMatch(message)
})

describe('a body fails its own call, and no other, where it', () => {
  test.each([
    ['throws', 'throw new RangeError("Too far.")', /^Too far\.$/],
    ['throws a plain object', 'throw { code: 7 }', /code: 7/],
    ['throws later', 'setTimeout(() => { throw new Error("Late.") }); return new Promise(() => {})', /crashed: Late\./],
    ['exits', 'process.exit(3)', /exited with status 3/],
    ['spins', 'for (;;);', /did not finish within 1,500 ms/, 1500],
    [
      'floods its output',
      'for (;;) { console.log("x".repeat(999)); require("fs").writeSync(1, "x") }',
      /did not finish/,
      1500,
    ],
    ['floods the heap', 'const all = []; for (;;) all.push(new Array(1e7).fill(0.5))', /too much memory/],
    [
      'floods buffers',
      'const all = []; while (all.length < 12) all.push(Buffer.alloc(1e8, 1)); for (;;);',
      /too much memory/,
    ],
    ['returns too much', 'return "x".repeat(17 << 20)', /limit of 16 MB/],
    ['returns too deep a value', 'let v = []; for (let i = 0; i < 99; i++) v = [v]; return v', /limit of 64 levels/],
    ['returns a cycle', 'const v = {}; v.v = v; return v', /circular/],
  ])('%s', async (_, misdeed, message, timeoutMs = 50_000) => {
    const { call } = openTools(
      codeFiles(`export default ({ bad }) => { if (bad) { ${misdeed} } return 'fine' }`, { timeoutMs }),
    )
    const [bad, good] = await Promise.all([call('t', { bad: true }), call('t')])
    expect(bad.error).toMatch(message)
    expect(good.result).toBe('fine')
  })
})

test('a long console is cut, and a message for a process manager is not taken for the result', async () => {
  const { call } = openTools(
    codeFiles(`export default () => { process.send?.(null); for (let i = 0; i < 1e5; i++) console.log(i); return 1 }`),
  )
  const { result, logs } = await call('t')
  expect([result, logs!.length]).toEqual([1, 8000])
})

test('the model gets a body’s error as the result, and the run goes on', async () => {
  const { trial } = await runProject(
    tempProject({
      ...codeFiles('export default () => process.exit(1)', { description: 'Launches rockets.' }),
      'cases/all.yaml': [{ id: 'a', input: 'Launch rockets.', expect: { calls: [{ tool: 't' }] } }],
    }),
  )
  expect(trial).toMatchObject({
    cause: 'tool-error',
    transcript: { answer: expect.stringContaining('exited with status 1') },
  })
})

describe.skipIf(process.platform === 'win32')('no process is left behind', () => {
  const files = codeFiles(
    `import { spawn } from 'node:child_process'
     import { renameSync, writeFileSync } from 'node:fs'
     export default ({ spins }) => {
       writeFileSync('pids.part', JSON.stringify([process.pid, spawn('sleep', ['100']).pid]))
       renameSync('pids.part', 'pids')
       while (spins);
     }`,
    { timeoutMs: 100_000 },
  )
  async function expectAllEnded(dir: string, end: () => unknown) {
    await expect.poll(() => existsSync(join(dir, 'pids')), PATIENTLY).toBe(true)
    const pids: number[] = JSON.parse(read(dir, 'pids'))
    expect(pids.filter(isRunning)).toHaveLength(2)
    await end()
    await expect.poll(() => pids.filter(isRunning), PATIENTLY).toEqual([])
  }

  test('once the project closes', async () => {
    const { call, dir, workspace } = openTools(files)
    await call('t')
    await expectAllEnded(dir, () => workspace.bodies.close())
  })

  test('after Stop', async () => {
    const { call, dir } = openTools(files)
    const stop = new AbortController()
    const outcome = call('t', { spins: true }, stop.signal).catch(() => 'stopped')
    await expectAllEnded(dir, () => stop.abort())
    expect(await outcome).toBe('stopped')
  })

  test('after kill -9', async () => {
    const dir = tempProject({ ...files, 'cases/all.yaml': [{ id: 'a', call: { tool: 't', args: { spins: true } } }] })
    const child = spawnCli(['run', dir])
    await expectAllEnded(dir, () => child.kill('SIGKILL'))
  })
})
