import { expect, test } from 'vitest'
import { StoredRun } from '#main/history/stored-run'
import { formatShare } from '#shared/history/phrases'
import { ColumnCounter, isFlaky, meanCalls } from '#shared/history/statistics'
import { runProject } from '../../support/engine'
import { askedIn, weatherCase, weatherProject } from '../../support/history'
import { chatReply } from '../../support/server'

const LOCAL = { model: 'local', variant: 'base' }
const weather = (city: unknown) => ['get_weather', { city }] as [string, unknown]

test('counts a run by cause, choice, case and tool, and finds the trials behind each figure', async () => {
  let flakyAsked = 0
  const firstTurns = {
    right: () => [weather('Beijing')],
    twice: () => [weather('Beijing'), weather('Beijing')],
    clock: () => [['clock', {}]],
    invented: () => [['forecast', {}]],
    invalid: () => [weather(7)],
    unknown: () => [weather('Atlantis')],
    flaky: () => (flakyAsked++ === 0 ? 'No idea.' : [weather('Beijing')]),
    chat: () => 'Hello.',
  }
  const cases = [
    ...Object.keys(firstTurns).map((id) => weatherCase(id, id === 'chat' ? { expect: { calls: [] } } : {})),
    weatherCase('refused'),
    { id: 'alone', call: { tool: 'clock' }, expect: { result: 'ok' } },
  ]
  const { dir } = await weatherProject(
    cases,
    (request, response) => {
      if (askedIn(request) === 'refused') return response.writeHead(400).end()
      return chatReply(request.body.messages.length > 1 ? 'Done.' : firstTurns[askedIn(request)]())
    },
    { model: { price: { input: 2, output: 10 } }, files: { 'tools/clock.yaml': { description: 'The time.' } } },
  )
  const { workspace, record } = await runProject(dir, { repeats: 2, models: ['local', 'script'] })
  const run = new StoredRun(workspace.history, record.id)
  const [local, script] = await run.statistics()

  expect(local).toMatchObject({
    trials: { trials: 20, passed: 7, failed: 11, errored: 2 },
    callCounts: [3, 11, 2],
    requests: 31,
    usage: { input: 29 * 50, output: 29 * 10 },
    cost: (29 * (50 * 2 + 10 * 10)) / 1e6,
    tools: [
      { tool: 'get_weather', calls: 11, invalid: 2, ran: 9, succeeded: 7 },
      { tool: 'clock', calls: 4, invalid: 0, ran: 4, succeeded: 4 },
    ],
  })
  expect(meanCalls(local!)).toBe(15 / 16)
  expect(Object.fromEntries(local!.causes.map(({ cause, trials }) => [cause, trials]))).toEqual({
    'extra-call': 2,
    'wrong-tool': 2,
    'unknown-tool': 2,
    'invalid-args': 2,
    'wrong-args': 2,
    'no-call': 1,
  })
  expect(local!.confusion.map(({ expected, chosen, trials }) => `${expected} ${chosen} ${trials}`)).toEqual([
    'get_weather clock 2',
    'get_weather forecast 2',
    'get_weather get_weather 9',
    'get_weather null 1',
    'null get_weather 2',
    'null null 2',
  ])
  expect(local!.cases.filter(isFlaky)).toMatchObject([{ case: 'flaky', cause: 'no-call' }])
  expect(script).toMatchObject({ model: 'script', trials: { skipped: 18, passed: 2 }, cost: null, confusion: [] })

  for (const { trials, ...choice } of local!.confusion)
    expect((await run.find({ column: LOCAL, choice }, 1)).total).toBe(trials)
  const found = async (filter) =>
    (await run.find({ column: LOCAL, ...filter }, 10)).trials.map((trial) => trial.case).sort()
  expect(await found({ choice: { expected: 'get_weather', chosen: 'clock' } })).toEqual(['clock', 'clock'])
  expect(await found({ cause: 'no-call' })).toEqual(['flaky'])
  expect(await found({ tool: 'clock' })).toEqual(['alone', 'alone', 'clock', 'clock'])
})

test('percentiles are times that were seen', () => {
  const counter = new ColumnCounter(LOCAL, { settings: { version: 1 }, suites: {} })
  for (let durationMs = 200; durationMs > 0; durationMs--)
    counter.add({ status: 'pass', requests: 0, transcript: { turns: [{ calls: [{ tool: 'slow', durationMs }] }] } }, [])
  expect(counter.statistics().tools[0]!.latency).toEqual({ p50: 100, p99: 198 })
})

test('a share reads as all or none only where it is', () => {
  expect(
    [
      [999, 1000],
      [1, 1000],
      [5, 5],
      [0, 5],
      [0, 0],
    ].map(([part, whole]) => formatShare(part, whole)),
  ).toEqual(['99%', '1%', '100%', '0%', '–'])
})
