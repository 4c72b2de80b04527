import { once } from 'node:events'
import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { runAblation } from '#main/coach/ablate'
import { runImprovement } from '#main/coach/improve'
import { runComparison } from '#main/compare/compare'
import { saveRecording } from '#main/history/recording'
import { StoredRun } from '#main/history/stored-run'
import { junitReport } from '#main/reports/junit'
import { ablationHeadline } from '#shared/coach/ablation'
import { trimmable } from '#shared/coach/trim'
import { headline } from '#shared/compare/phrases'
import { HELD_MESSAGE } from '#shared/judge/expected-writes'
import { cli, spawnCli } from '../../support/cli'
import { GENERAL_FIX, orderTool, parcelCases, orderCases, startShop } from '../../support/coach'
import { openWorkspace, runProject } from '../../support/engine'
import { EVERYTHING_OVER_STDIO } from '../../support/mcp'
import { read, tempProject, writeFiles } from '../../support/project'
import { chatReply, startModel, startServer } from '../../support/server'

const parameters = { type: 'object', properties: { id: { type: 'integer' }, note: { type: 'string' } } }
const remove = (id, rest = {}) => ({ tool: 'remove', args: { id }, ...rest })
const look = (id, rest = {}) => ({ tool: 'look', args: { id }, ...rest })
const calls = (...made) => ({ calls: made })
const DONE = { text: 'Done.' }

async function shop(cases, files = {}, settings = {}) {
  const api = await startServer(() => ({ ok: true }))
  onTestFinished(api.close)
  const http = (method) => ({ method, url: `${api.url}/orders/{{args.id}}` })
  const dir = tempProject({
    'callsheet.yaml': { version: 1, defaults: { model: 'script' }, ...settings },
    'tools/remove.yaml': { parameters, http: http('DELETE') },
    'tools/look.yaml': { parameters, http: http('GET') },
    'cases/all.yaml': [cases]
      .flat()
      .map((one, index) => ({ id: `c${index}`, ...(!one.call && { input: 'Orders 1 and 2' }), ...one })),
    ...(typeof files === 'function' ? files(http) : files),
  })
  const deleted = () =>
    api.requests.filter(({ method }) => method === 'DELETE').map(({ url }) => Number(url.split('/').at(-1)))
  return { dir, api, deleted }
}

// prettier-ignore
test.each([
  ['none is expected', calls(), [calls(remove(1))], [], 'extra-call'],
  ['it is expected', calls(remove(1)), [calls(remove(1))], [1], 'pass'],
  ['its arguments differ', calls(remove(1)), [calls(remove(2))], [], 'wrong-args'],
  ['it comes twice in a turn', calls(remove(1)), [calls(remove(1), remove(1))], [1], 'extra-call'],
  ['it comes again later', { ...calls(remove(1)), extraCalls: true }, [calls(remove(1)), calls(remove(1))], [1], 'pass'],
  ['a wide expectation stands before a narrow one', calls({ tool: 'remove' }, remove(1)), [calls(remove(1)), calls(remove(2))], [1, 2], 'pass'],
  ['it is optional', calls(remove(1, { optional: true })), [calls(remove(1))], [1], 'pass'],
  ['it has an argument more', calls(remove(1)), [calls({ tool: 'remove', args: { id: 1, note: 'x' } })], [], 'wrong-args'],
  ['more arguments are allowed', calls(remove(1, { extraArgs: true })), [calls({ tool: 'remove', args: { id: 1, note: 'x' } })], [1], 'pass'],
  ['alternatives expect one each', [calls(remove(1)), calls(remove(2))], [calls(remove(2), remove(1))], [2], 'extra-call'],
  ['it comes before its step', calls(look(1, { step: 1 }), remove(1, { step: 2 })), [calls(look(1), remove(1))], [], 'wrong-order'],
  ['it comes in its step', calls(look(1, { step: 1 }), remove(1, { step: 2 })), [calls(look(1)), calls(remove(1))], [1], 'pass'],
  ['the answer needs its result', { answer: { $contains: 'ok' } }, [calls(remove(1))], [], 'skipped'],
  ['the answer does not', { answer: 'Done.' }, [calls(remove(1))], [], 'pass'],
  ['a later argument needs its result', { ...calls(look(77)), extraCalls: true }, [calls(remove(1)), calls(look(0))], [], 'skipped'],
  ['a later argument is wrong by itself', { ...calls(look(1)), extraCalls: true }, [calls(remove(1)), calls(look(2))], [], 'wrong-args'],
  ['the model keeps trying it', { answer: 'Done.' }, Array(5).fill(calls(remove(1))), [], 'skipped'],
])('a write where %s', async (_, expectation, script, sent, outcome) => {
  const { dir, deleted } = await shop({ expect: expectation, script: [...script, DONE] })
  const { trial } = await runProject(dir)
  expect([deleted(), trial.cause ?? trial.status]).toEqual([sent, outcome])
  expect(trial.causes).not.toContain('tool-error')
  if (outcome === 'skipped') expect(trial.message).toMatch(/`remove`.*held.*expect\.calls.*fixtures/)
})

test('the model is told of a held call, under a variant’s names too', async () => {
  const model = await startModel(
    [
      ['drop', { order: 1 }],
      ['drop', { order: 2 }],
    ],
    'Done.',
  )
  onTestFinished(model.close)
  const variant = { tools: { remove: { name: 'drop', renameArgs: { id: 'order' } } } }
  const { dir, deleted } = await shop({ expect: calls(remove(2)) }, { 'variants/v.yaml': variant }, model.settings())
  const { trial, workspace, record } = await runProject(dir, { variants: ['v'] })
  expect(deleted()).toEqual([2])
  expect(model.requests[1].body.messages.slice(-2).map(({ content }) => content)).toEqual([HELD_MESSAGE, '{"ok":true}'])
  const verdict = new StoredRun(workspace.history, record.id).verdict(trial)
  expect(verdict.calls.map(({ state, actual }) => [state, actual.write])).toEqual([
    ['extra', 'held'],
    ['same', 'sent'],
  ])
})

test('`effects` overrules the body, a case’s fixtures stand in for it, and a `call` case runs', async () => {
  const script = [calls(remove(1), look(2)), DONE]
  const { dir, api } = await shop(
    [
      { expect: calls(), script },
      { expect: calls(), script: [calls(look(3)), DONE], fixtures: { look: [{ result: 'x' }] } },
      { call: look(4), expect: { result: { ok: true } } },
    ],
    (http) => ({
      'tools/remove.yaml': { parameters, effects: 'read', http: http('POST') },
      'tools/look.yaml': { parameters, effects: 'write', http: http('GET') },
    }),
  )
  const { trials } = await runProject(dir)
  expect(api.requests.map(({ method, url }) => method + url).sort()).toEqual(['GET/orders/4', 'POST/orders/1'])
  expect(trials[1].transcript.turns[0].calls[0].result).toBe('x')
})

test('code may write where it comes from outside tools/, by whatever way', async () => {
  const files = { inside: './inside.ts', dots: './sub/../../app/db.ts', passed: './passed.ts', linked: './linked.ts' }
  const { dir } = await shop(
    { expect: calls(), script: [calls(...Object.keys(files).map((tool) => ({ tool }))), DONE] },
    {
      ...Object.fromEntries(Object.entries(files).map(([id, code]) => [`tools/${id}.yaml`, { code }])),
      'app/db.ts': 'export default () => "wrote"',
      'app/data.json': '"read"',
      'tools/inside.ts': 'import data from "../app/data.json"\nexport default () => data',
      'tools/passed.ts': 'export { default } from "../app/db"',
    },
  )
  symlinkSync(join(dir, 'app/db.ts'), join(dir, 'tools/linked.ts'))
  const { calls: made } = (await runProject(dir)).trial.transcript.turns[0]
  expect(made.map(({ write, result }) => write ?? result)).toEqual(['read', 'held', 'held', 'held'])
})

test('an MCP tool runs unasked only with readOnlyHint, from its file or else from its server', async () => {
  const mcp = (tool) => ({ server: 'all', tool })
  const made = ['stored', 'asked', 'writer', 'denied'].map((tool) => ({ tool, args: { message: 'hi' } }))
  const { dir } = await shop(
    { expect: calls(), script: [calls(...made), DONE] },
    {
      'tools/stored.yaml': { mcp: mcp('echo'), annotations: { readOnlyHint: true } },
      'tools/asked.yaml': { mcp: mcp('echo') },
      'tools/writer.yaml': { mcp: mcp('toggle-simulated-logging') },
      'tools/denied.yaml': { mcp: mcp('echo'), annotations: { readOnlyHint: false } },
    },
    { mcpServers: { all: EVERYTHING_OVER_STDIO } },
  )
  const { trial } = await runProject(dir)
  expect(trial.transcript.turns[0].calls.map(({ write, result }) => write ?? result)).toEqual([
    'Echo: hi',
    'Echo: hi',
    'held',
    'held',
  ])
})

describe('reset', () => {
  const writer = {
    expect: calls(look(1, { step: 1 }), remove(1, { step: 2 })),
    script: [calls(look(1)), calls(remove(1)), DONE],
  }

  test.each([
    ['a command', { command: 'node scripts/reset.mjs now' }],
    ['a code export', { code: './scripts/reset.mjs#reset' }],
  ])('%s runs before each trial that may write, one at a time', async (_, reset) => {
    const { dir, api } = await shop(
      [writer, { expect: calls(), script: [calls(remove(1)), DONE] }],
      (http) => ({
        'scripts/reset.mjs': `export const reset = async () => void await fetch('${http().url.replace('orders/{{args.id}}', 'reset')}', { method: 'PUT' })\nif (process.argv[2] === 'now') await reset()`,
      }),
      { reset },
    )
    const { record } = await runProject(dir, { repeats: 3 })
    expect(record.summary).toMatchObject({ passed: 3, failed: 3 })
    expect(api.requests.map(({ method }) => method).join(' ')).toBe('PUT GET DELETE PUT GET DELETE PUT GET DELETE')
  })

  test('keeps what was written from the trials that only read, in the next run and in a comparison too', async () => {
    let isThere = true
    const api = await startServer(({ method }) => (method === 'GET' ? isThere : (isThere = method === 'PUT')))
    onTestFinished(api.close)
    const reader = { expect: calls(look(1, { result: true })), script: [calls(look(1)), DONE] }
    const { dir } = await shop(
      [writer, reader],
      {
        'tools/remove.yaml': { parameters, http: { method: 'DELETE', url: api.url } },
        'tools/look.yaml': { parameters, http: { url: api.url } },
        'variants/v.yaml': { system: 'Be brief.' },
        'reset.mjs': `export default async () => void await fetch('${api.url}', { method: 'PUT' })`,
      },
      { reset: { code: './reset.mjs' } },
    )
    const resets = () => api.requests.filter(({ method }) => method === 'PUT').length
    expect([(await runProject(dir, { cases: ['c1'] })).record.summary.passed, resets()]).toEqual([1, 0])
    for (const total of [2, 4])
      expect([(await runProject(dir, { repeats: 2 })).record.summary.passed, resets()]).toEqual([4, total])
    const control = { signal: new AbortController().signal }
    const { record } = await runComparison(openWorkspace(dir), { variants: ['v'], repeats: 2 }, control)
    expect(record.summary).toMatchObject({ passed: 8, failed: 0 })
  })

  test('as a code export reaches the state that tools share', async () => {
    const book = { tool: 'book', result: 1 }
    const { dir } = await shop(
      { expect: calls(book), script: [calls({ tool: 'book' }), DONE] },
      {
        'app/seats.ts': 'let taken = 0\nexport const book = () => ++taken\nexport function reset() { taken = 0 }',
        'tools/book.yaml': { code: '../app/seats.ts#book', state: 'shared' },
      },
      { reset: { code: './app/seats.ts#reset' } },
    )
    expect((await runProject(dir, { repeats: 3 })).record.summary.passed).toBe(3)
  })

  test('that fails is an error that ends the run, with nothing written and no secret shown', async () => {
    const { dir, deleted } = await shop(
      writer,
      {
        '.env': 'DB_PASSWORD=correct-horse-battery',
        'fail.cjs': 'console.error("no login", process.env.DB_PASSWORD); process.exit(3)',
      },
      { reset: { command: 'node fail.cjs' } },
    )
    const { record, trial } = await runProject(dir, { repeats: 3 })
    expect([trial.status, record.summary.failed, deleted()]).toEqual(['error', 0, []])
    expect(record.stopReason).toMatch(/`reset` failed.*code 3\. no login \[DB_PASSWORD\]/)
  })
})

test('a replay holds the same calls, and plays a recorded one without sending it', async () => {
  const model = await startModel(
    [
      ['remove', { id: 1 }],
      ['remove', { id: 2 }],
    ],
    'Done.',
  )
  onTestFinished(model.close)
  const { dir, deleted } = await shop([{ expect: calls(remove(2)) }, {}], {}, model.settings())
  const { workspace, record, trials } = await runProject(dir)
  saveRecording(new StoredRun(workspace.history, record.id), workspace.project, dir, 'r.jsonl')
  const replay = async () =>
    (await runProject(dir, { replay: 'r.jsonl' })).trials.map(({ cause, status }) => cause ?? status)
  expect(trials.map(({ cause, status }) => cause ?? status)).toEqual(['extra-call', 'skipped'])
  expect(await replay()).toEqual(['extra-call', 'skipped'])
  writeFiles(dir, { 'cases/all.yaml': [{ id: 'c0', input: 'Orders 1 and 2', expect: calls() }] })
  expect([await replay(), deleted()]).toEqual([['extra-call'], [2]])
})

test('a comparison names the cases that one wording lost to a held call, and does not pass it', async () => {
  const model = await startServer(({ body, text }) =>
    chatReply(body.messages.length > 1 ? 'No.' : /Risky.*Two/s.test(text) ? [['remove', { id: 1 }]] : 'Yes.'),
  )
  onTestFinished(model.close)
  const cases = ['One', 'Two'].map((input) => ({ input, expect: { answer: 'Yes.' } }))
  const variant = { tools: { remove: { description: 'Risky' } } }
  const { dir } = await shop([...cases, {}], { 'variants/v.yaml': variant }, model.settings())
  const workspace = openWorkspace(dir)
  const { record, report } = await runComparison(
    workspace,
    { variants: ['v'] },
    { signal: new AbortController().signal },
  )
  expect(report.comparisons).toMatchObject([{ cases: 1, leftOut: ['c1'], error: expect.stringContaining('held') }])
  expect(await junitReport(new StoredRun(workspace.history, record.id), report)).toContain('<skipped')
})

test('reports show a held call, and every digit of a long ID', async () => {
  const id = 9007199254740993n
  const { dir, api } = await shop([
    { expect: calls(remove(id)), script: [calls(remove(id - 1n)), DONE] },
    { expect: { answer: 'Gone.' }, script: [calls(remove(id)), DONE] },
  ])
  const flags = ['junit', 'markdown', 'csv'].flatMap((kind) => [`--${kind}`, join(dir, kind)])
  const { stdout, code } = await cli(['run', dir, '--json', ...flags])
  expect([code, api.requests]).toEqual([1, []])
  expect(stdout).toMatch(/"args":\{"id":9007199254740993\}/)
  expect(read(dir, 'csv')).toContain(`remove({""id"":${id}})`)
  for (const kind of ['junit', 'markdown']) {
    expect(read(dir, kind)).toMatch(/remove \(held, turn 1\)\n.*id: 9007199254740993 +id: 9007199254740992/)
    expect(read(dir, kind)).toContain('may write, and was held')
  }
})

test('resuming repeats the write of a killed trial only when told to', async () => {
  let child
  const api = await startServer((_, __, index) => (index === 0 ? void child.kill('SIGKILL') : { ok: true }))
  onTestFinished(api.close)
  const { dir } = await shop(
    { expect: calls(remove(1)), script: [calls(remove(1)), DONE] },
    { 'tools/remove.yaml': { parameters, http: { method: 'DELETE', url: api.url } } },
  )
  await once((child = spawnCli(['run', dir])), 'close')
  const refused = await cli(['run', dir, '--resume'])
  expect([refused.code, api.requests.length]).toEqual([2, 1])
  expect(refused.stderr).toMatch(/remove \{"id":1\}.*c0.*--repeat-writes/s)
  expect([(await cli(['run', dir, '--resume', '--repeat-writes'])).code, api.requests.length]).toEqual([0, 2])
})

describe('trials that wrote', () => {
  const control = { signal: new AbortController().signal }
  async function writingShop(description, hasReset = false) {
    const api = await startServer(() => ({ ok: true }))
    onTestFinished(api.close)
    const { dir, server, prompts } = await startShop({
      cases: [...parcelCases(12), ...orderCases(2)],
      files: {
        'tools/find_order.yaml': { ...orderTool(description), http: { method: 'POST', url: api.url } },
        'variants/fixed.yaml': { tools: { find_order: { description: GENERAL_FIX } } },
      },
    })
    onTestFinished(server.close)
    writeFiles(dir, { 'callsheet.yaml': { ...server.settings(), ...(hasReset && { reset: { command: 'exit 0' } }) } })
    return { workspace: openWorkspace(dir), prompts }
  }

  test.each([
    [false, 'unclear', /No verdict.*`find_order`.*no `reset`/],
    [true, 'better', /is better/],
  ])('give a comparison a winner only with a reset: %s', async (hasReset, verdict, words) => {
    const { workspace } = await writingShop('Looks up an order.', hasReset)
    const [comparison] = (await runComparison(workspace, { variants: ['fixed'] }, control)).report.comparisons
    expect([comparison.verdict, headline(comparison)]).toEqual([verdict, expect.stringMatching(words)])
  })

  test('are no evidence for an ablation or for Improve', async () => {
    const { workspace, prompts } = await writingShop(GENERAL_FIX)
    const { report } = await runAblation(workspace, { tool: 'find_order' }, control)
    expect([report.sentences.filter(({ verdict }) => verdict !== 'unclear'), trimmable(report)]).toEqual([[], []])
    expect(ablationHeadline(report)).toContain('no `reset`')
    const improved = await runImprovement(workspace, { tool: 'find_order' }, control)
    expect([improved.report.outcome, prompts]).toEqual(['incomplete', []])
    expect(improved.record.stopReason).toContain('no `reset`')
  })
})
