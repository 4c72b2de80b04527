import { join } from 'node:path'
import { afterEach, expect, test, vi } from 'vitest'
import { saveRecording } from '#main/history/recording'
import { StoredRun } from '#main/history/stored-run'
import { cli } from '../../support/cli'
import { runProject } from '../../support/engine'
import { weatherCase, weatherProject, weatherReply } from '../../support/history'
import { read, weatherTool, writeFiles } from '../../support/project'
import { chatReply, startServer } from '../../support/server'
import { openAsWindow } from '../../support/window'

const FILE = 'recordings.jsonl'

async function record(dir: string, request = {}) {
  const { workspace, record, trials } = await runProject(dir, request)
  saveRecording(new StoredRun(workspace.history, record.id), workspace.project, dir, FILE)
  return trials
}

const replay = async (dir: string, request = {}) => (await runProject(dir, { ...request, replay: FILE })).trials

afterEach(() => void vi.useRealTimers())

test('--record keeps no key, --replay needs none, and an edit names the cases that it made stale', async () => {
  const KEY = 'sk-a-secret-of-some-length'
  const { dir, server, reword } = await weatherProject(
    [weatherCase('good'), weatherCase('bad'), { id: 'chat', input: 'Hello', tools: [] }],
    (request) => ({
      ...(request.body.tools ? weatherReply(request) : chatReply('Hello.')),
      echo: request.headers.authorization,
    }),
    { model: { apiKeyEnv: 'DESK_KEY' } },
  )
  const live = await cli(['run', dir, '--record', '--json'], { DESK_KEY: KEY })
  expect(live.stderr).toContain(`Recorded 3 trials in ${FILE}`)
  expect(read(dir, FILE)).not.toMatch(new RegExp(`${KEY}|127.0.0.1`))
  server.requests.length = 0

  const replayed = await cli(['run', dir, '--replay', '--json'])
  const sorted = ({ json }) => json().trials.sort((left, right) => left.case.localeCompare(right.case))
  expect([replayed.code, sorted(replayed)]).toEqual([1, sorted(live)])

  reword('Reworded.')
  const stale = await cli(['run', dir, '--replay', join(dir, FILE)])
  expect(stale.code).toBe(3)
  expect(stale.stdout).toContain('The recording is stale: the tools’ definitions have changed.')
  expect(stale.stderr).toContain('Stale or missing in the recording: `bad`, `good`.')
  expect(server.requests).toEqual([])
})

test('each repeat has a recording of its own, and one more repeat gets none', async () => {
  const { dir } = await weatherProject([{ id: 'chat', input: 'Hello' }], (_request, _response, index) =>
    chatReply(`Reply ${index}`),
  )
  const answers = (trials) => trials.map(({ transcript, message }) => transcript.answer ?? message)
  const recorded = answers(await record(dir, { repeats: 3 }))
  expect(new Set(recorded).size).toBe(3)
  expect(answers(await replay(dir, { repeats: 4 }))).toEqual([...recorded, 'This trial was never recorded.'])
})

test.each([
  ['the system prompt or the request', () => ({ 'cases/all.yaml': [weatherCase('good', { input: 'Other' })] })],
  ['the model’s settings', (server) => ({ 'callsheet.yaml': server.settings({ temperature: 1 }) })],
  ['a tool’s result', () => ({ 'tools/get_weather.yaml': { ...weatherTool, fixtures: [{ result: 'Snow' }] } })],
])('says when %s has changed', async (part, edit) => {
  const { dir, server } = await weatherProject([weatherCase('good')])
  await record(dir)
  writeFiles(dir, edit(server))
  expect(await replay(dir)).toMatchObject([{ status: 'error', message: expect.stringContaining(`stale: ${part} ha`) }])
})

test('a new expectation, and a new day, leave a recording good', async () => {
  const system = 'Today is {{now}}.'
  const { dir } = await weatherProject([weatherCase('good', { system })])
  await record(dir)
  vi.setSystemTime(Date.now() + 3 * 86_400_000)
  writeFiles(dir, { 'cases/all.yaml': [weatherCase('good', { system, expect: { calls: [] } })] })
  expect(await replay(dir)).toMatchObject([{ status: 'fail', cause: 'extra-call' }])
})

test('an HTTP body is replayed too, until it is edited', async () => {
  const api = await startServer((_request, _response, index) => ({ temp: 20 + index }))
  const tool = (path: string) => ({
    'tools/get_weather.yaml': { ...weatherTool, fixtures: undefined, http: { url: api.url + path } },
  })
  const alone = { id: 'alone', call: { tool: 'get_weather', args: { city: 'Lima' } } }
  const { dir } = await weatherProject([alone, weatherCase('good')], weatherReply, { files: tool('/now') })
  const results = (trials) => trials.map(({ status, transcript }) => [status, transcript.turns[0].calls[0].result])
  const recorded = results(await record(dir))
  expect(results(await replay(dir))).toEqual(recorded)
  writeFiles(dir, tool('/later'))
  const stale = { status: 'error', message: expect.stringContaining('the body of `get_weather`') }
  expect(await replay(dir)).toMatchObject([stale, stale])
  expect(api.requests).toHaveLength(2)
})

test('recording one case again changes only its line; retries, errors and deleted cases leave none', async () => {
  const { dir } = await weatherProject(
    ['c', 'b', 'a'].map((id) => weatherCase(id)),
    (request, response, index) =>
      index === 0 ? response.writeHead(429, { 'retry-after-ms': '1' }).end() : weatherReply(request),
  )
  await record(dir)
  expect((await replay(dir)).map(({ status }) => status)).toEqual(['pass', 'pass', 'pass'])
  const [header, a, b] = read(dir, FILE).split('\n')
  writeFiles(dir, { 'cases/all.yaml': [weatherCase('a'), weatherCase('b')] })
  await record(dir, { cases: ['b'] })
  const lines = read(dir, FILE).split('\n')
  expect(lines).toEqual([header, a, expect.stringMatching(/^\{"case":"b"/), ''])
  expect(lines[2]).not.toBe(b)
})

test('a file that is no recording is not overwritten, and nothing is sent', async () => {
  const { dir, server } = await weatherProject([weatherCase('good')], weatherReply, { files: { [FILE]: 'My notes\n' } })
  expect(await cli(['run', dir, '--record'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('not a recording'),
  })
  expect([read(dir, FILE), server.requests]).toEqual(['My notes\n', []])
  writeFiles(dir, { [FILE]: '{"callsheet":"recording","version":1}\n<<<<<<< HEAD\n' })
  await expect(replay(dir)).rejects.toThrow(`${FILE}:2: This line is damaged`)
})

test('blank lines do a recording no harm, and only a higher version counts as newer', async () => {
  const { dir } = await weatherProject([weatherCase('good')])
  await record(dir)
  const text = read(dir, FILE)
  writeFiles(dir, { [FILE]: `\n${text.replaceAll('\n', '\r\n  \r\n')}` })
  expect(await replay(dir)).toMatchObject([{ status: 'pass' }])
  writeFiles(dir, { [FILE]: text.replace('"version":1', '"version":2') })
  await expect(replay(dir)).rejects.toThrow('from a newer Callsheet')
  writeFiles(dir, { [FILE]: text.replace('"version":1', '"version":"1"') })
  await expect(replay(dir)).rejects.toThrow('not a recording')
})

test('a case that a typo hides keeps its recording', async () => {
  const { dir } = await weatherProject([weatherCase('good'), weatherCase('other')])
  await record(dir)
  const recorded = read(dir, FILE)
  const { ask, engine } = await openAsWindow(dir)
  const runId = engine.history.list()[0]!.id
  writeFiles(dir, { 'cases/all.yaml': [weatherCase('good'), { ...weatherCase('other'), inptu: 'x' }] })
  await expect(ask('history.record', { runId })).rejects.toMatchObject({ code: 'project-mistakes' })
  writeFiles(dir, { 'cases/all.yaml': [weatherCase('good'), { ...weatherCase('other'), id: 'otehr' }] })
  await ask('history.record', { runId })
  expect(read(dir, FILE)).toBe(recorded)
})
