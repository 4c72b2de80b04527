import { describe, expect, test } from 'vitest'
import { fingerprinter } from '#main/history/fingerprint'
import { whyBodyWrites } from '#shared/format/effects'
import { applyVariant } from '#shared/runs/applied-variant'
import { callsOf } from '#shared/runs/transcript'
import { openTools } from '../../support/bodies'
import { openWorkspace, runProject } from '../../support/engine'
import { lacksPython, PYTHON } from '../../support/needs'
import { tempProject, writeFiles } from '../../support/project'

/** A case whose script calls these tools, one in each turn. */
const scripted = (id: string, ...calls: [string, object?][]) => ({
  id,
  input: 'Go.',
  script: [...calls.map(([tool, args]) => ({ calls: [{ tool, args }] })), { text: 'Done.' }],
  expect: { calls: calls.map(([tool]) => ({ tool })) },
})

async function outcomes(files: Record<string, unknown>, request = {}) {
  const dir = tempProject({ 'callsheet.yaml': { version: 1, python: PYTHON }, ...files })
  const { trials } = await runProject(dir, { models: ['script'], repeats: 4, concurrency: 2, ...request })
  return trials.map(({ transcript }) => callsOf(transcript).map(({ result, error }) => error ?? result))
}

const SEATS = {
  TypeScript: {
    'tools/book.yaml': { code: './book.ts' },
    'tools/list.yaml': { code: './list.cjs#list' },
    'tools/store.ts': 'export const seats: string[] = []',
    'tools/book.ts': `import { seats } from './store.js'
      await Promise.resolve()
      export default ({ bad }) => { seats.push('1A'); if (bad) process.exit(1); return seats.length }`,
    'tools/list.cjs': `exports.list = () => require('./store').seats`,
  },
  Python: {
    'tools/book.yaml': { code: './book.py#book' },
    'tools/list.yaml': { code: './listing.py#seats_taken' },
    'tools/store.py': 'seats = []',
    'tools/book.py': `\ufefffrom store import seats\r\nimport os\ndef book(bad=False):\n  seats.append("1A")\n  if bad: os._exit(1)\n  return len(seats)`,
    'tools/listing.py': 'import store\nasync def seats_taken():\n  return store.seats',
  },
}

describe.each(Object.entries(SEATS).filter(([name]) => name !== 'Python' || !lacksPython()))('in %s', (_, files) => {
  test('each trial starts afresh, its tools share one store, and a crash stays in its own trial', async () => {
    const cases = [scripted('a', ['book'], ['book'], ['list']), scripted('b', ['book', { bad: true }], ['list'])]
    expect(await outcomes({ ...files, 'cases/all.yaml': cases })).toEqual([
      ...Array(4).fill([1, 2, ['1A', '1A']]),
      ...Array(4).fill([expect.stringContaining('exited with status 1'), []]),
    ])
  })

  test('`state: shared` keeps the state from trial to trial', async () => {
    const shared = { 'tools/book.yaml': { ...files['tools/book.yaml'], state: 'shared' } }
    const results = await outcomes({ ...files, ...shared, 'cases/all.yaml': [scripted('a', ['book'])] })
    expect(results.flat().sort()).toEqual([1, 2, 3, 4])
  })

  test('an edit of an imported file makes the last result stale', () => {
    const workspace = openWorkspace(tempProject(files))
    const fingerprint = () =>
      fingerprinter(workspace.project, applyVariant(workspace.project, 'base'), 'mock')({ id: 'a', tools: ['book'] })
    const before = fingerprint()
    const store = Object.keys(files).find((file) => file.includes('store'))!
    writeFiles(workspace.dir, { [store]: `${files[store as keyof typeof files]}\n` })
    workspace.folder.refresh([store])
    expect(fingerprint()).not.toBe(before)
  })
})

test('a file that Python finds through `sys.path` is one of the tool’s imports', () => {
  const { project } = openWorkspace(
    tempProject({
      'tools/wipe.yaml': { code: './wipe.py#wipe' },
      'tools/wipe.py': 'import sys\nsys.path.insert(0, str(Path(__file__).parents[1] / "app"))\nfrom db import wipe',
      'app/db.py': 'def wipe(): pass',
    }),
  )
  expect(whyBodyWrites(project.tools.wipe, project)).toContain('app/db.py')
})

test.each([
  ['a global', 'export default () => (globalThis.n = (globalThis.n ?? 0) + 1)'],
  ['a symbol on `global`', 'export default () => (global[Symbol.for("db")] ??= []).push(0)'],
  ['a variable', 'export default () => Number(process.env.N = Number(process.env.N ?? 0) + 1)'],
  ['a replaced `fetch`', 'export default () => { const n = fetch.n ?? 1; globalThis.fetch = { n: 2 }; return n }'],
  ['a listener', 'process.on("SIGUSR2", () => {}); export default () => process.listenerCount("SIGUSR2")'],
  [
    'a timer',
    `setInterval(() => { globalThis.ticks?.add(run) }, 1).unref()
     export default async function run() {
       globalThis.ticks = new Set(); await new Promise((done) => setTimeout(done, 20)); return ticks.size }`,
  ],
  [
    'a file that Node loads itself',
    `import { createRequire } from 'node:module'
     export default () => createRequire(import.meta.url)('./seen.cjs').push(0)`,
  ],
  [
    'a file named at run time',
    `const url = import.meta.resolve('./seen.cjs'); export default async () => (await import(url)).default.push(0)`,
  ],
  [
    'an open server',
    `import { createServer } from 'node:net'
     createServer().listen(0, '127.0.0.1')
     export default () => process.getActiveResourcesInfo().filter((kind) => kind === 'TCPServerWrap').length`,
  ],
  ['a package that takes a name only once', `import { register } from 'models'; register(); export default () => 1`],
])('%s does not carry state into the next trial', async (_, source) => {
  const files = {
    'tools/t.yaml': { code: './t.ts' },
    'tools/t.ts': source,
    'tools/seen.cjs': 'module.exports = []',
    'node_modules/models/index.js': 'let n = 0; exports.register = () => { if (n++) throw new Error("Taken.") }',
    'cases/all.yaml': [scripted('a', ['t'])],
  }
  expect(await outcomes(files, { repeats: 3, concurrency: 1 })).toEqual([[1], [1], [1]])
})

test.skipIf(lacksPython())(
  'Python’s variables, tasks, threads and log handlers do not reach the next trial',
  async () => {
    const source = `
import asyncio, logging, os, sys, threading, time
logging.getLogger("app").addHandler(logging.StreamHandler())
async def run(lingers=False):
    os.environ["N"] = os.environ.get("N", "") + "1"
    asyncio.create_task(asyncio.sleep(100))
    threads = [thread for thread in threading.enumerate() if thread.name == "mine"]
    if lingers: threading.Thread(target=lambda: time.sleep(100), name="mine").start()
    return [os.environ["N"], len(asyncio.all_tasks()), len(threads), len(logging.getLogger("app").handlers)]`
    const cases = [scripted('a', ['t']), scripted('b', ['t', { lingers: true }])]
    const files = { 'tools/t.yaml': { code: './t.py#run' }, 'tools/t.py': source, 'cases/all.yaml': cases }
    expect(await outcomes(files, { repeats: 2, concurrency: 1 })).toEqual(Array(4).fill([['1', 2, 0, 1]]))
  },
)

test('trials take over a process, whose packages load once, and a broken module spoils no other', async () => {
  const results = await outcomes(
    {
      'tools/t.yaml': { code: './t.ts' },
      'tools/t.ts': 'export default () => process.pid',
      'tools/broken.yaml': { code: './broken.ts' },
      'tools/broken.ts': 'export default (',
      'cases/all.yaml': [scripted('a', ['t'])],
    },
    { concurrency: 1 },
  )
  expect(results).toEqual(Array(4).fill([expect.any(Number)]))
  expect(new Set(results.flat()).size).toBe(1)
})

test('loading and waiting for a turn are not the tool’s time', async () => {
  const { trials } = await runProject(
    tempProject({
      'tools/t.yaml': { code: './t.ts', state: 'shared' },
      'tools/t.ts': `await new Promise((done) => setTimeout(done, 300))
        export default async () => { const start = Date.now(); await new Promise((done) => setTimeout(done, 100)); return [start, Date.now()] }`,
      'cases/all.yaml': [{ id: 'a', call: { tool: 't' } }],
    }),
    { repeats: 4 },
  )
  // The calls ran one after another, so their times add up to no more than from the load's end to the last one's.
  const calls = trials.flatMap(({ transcript }) => callsOf(transcript))
  const firstStart = Math.min(...calls.map(({ result }) => (result as number[])[0]!))
  expect(calls.reduce((sum, { durationMs }) => sum + durationMs!, 0)).toBeLessThan(Date.now() - firstStart + 290)
})

test('each file knows its own place, and path aliases work and count as imports', async () => {
  const { call, dir, workspace } = openTools({
    'tsconfig.json': '{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } } // A comment.',
    'src/库/place.ts': 'const { url } = import.meta; export default [url, __dirname, import.meta.dirname]',
    'tools/t.yaml': { code: './t.ts' },
    'tools/t.ts': `#!/usr/bin/env node\nimport place from '@/库/place'; export default () => [...place, __dirname]`,
  })
  const folder = `${dir}/src/库`
  expect((await call('t')).result).toEqual([encodeURI(`file://${folder}/place.ts`), folder, folder, `${dir}/tools`])
  expect(Object.keys(workspace.project.imports!['tools/t.ts']!)).toEqual(['src/库/place.ts'])
})

test('JavaScript is not given an integer that it would round, and the digits that it returns are kept', async () => {
  const { call } = openTools({
    'tools/t.yaml': { code: './t.ts' },
    'tools/t.ts': 'export default ({ order }) => [order.id, 9007199254740993n]',
  })
  expect((await call('t', { order: { id: 9007199254740993n } })).error).toMatch(
    /`order\.id`, 9007199254740993, exactly/,
  )
  expect((await call('t', { order: { id: 7 } })).result).toEqual([7, 9007199254740993n])
})
