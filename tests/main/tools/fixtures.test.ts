import { expect, test } from 'vitest'
import { callsOf } from '#shared/runs/transcript'
import { openTools } from '../../support/bodies'
import { runProject } from '../../support/engine'
import { tempProject, weatherTool } from '../../support/project'

test('the first fixture that holds answers, checking only the keys that it lists', async () => {
  const fixtures = [
    { when: { n: { $min: 10 } }, error: 'Too many.' },
    { when: { n: 1 }, result: null },
    { when: { n: { $min: 1 } }, result: 'some' },
  ]
  const { call } = openTools({ 'tools/t.yaml': { fixtures }, 'tools/bare.yaml': { description: 'No body yet.' } })
  expect(await call('t', { n: 10 })).toEqual({ error: 'Too many.' })
  expect(await call('t', { n: 1, other: true })).toEqual({ result: null })
  expect(await call('t', { n: 0 })).toEqual({ error: 'No fixture fits the arguments {"n":0}.' })
  expect(await call('bare')).toEqual({ result: 'ok' })
})

test('a delay holds a result back, times out past the limit, and ends at Stop', async () => {
  const delayed = (delayMs: number, timeoutMs = 600_000) => ({ timeoutMs, fixtures: [{ result: delayMs, delayMs }] })
  const { call } = openTools({
    'tools/soon.yaml': delayed(5),
    'tools/never.yaml': delayed(500_000),
    'tools/late.yaml': delayed(500_000, 20),
  })
  const stop = new AbortController()
  const never = call('never', {}, stop.signal)
  expect(await Promise.race([never, call('soon')])).toEqual({ result: 5 })
  expect((await call('late')).error).toBe('The tool did not finish within 20 ms.')
  stop.abort()
  await expect(never).rejects.toThrow(/abort/)
})

test('a case’s fixtures stand in for the body, in that case alone', async () => {
  const input = 'Weather in Beijing?'
  const { trials } = await runProject(
    tempProject({
      'tools/get_weather.yaml': { ...weatherTool, fixtures: undefined, code: './get_weather.ts' },
      'tools/get_weather.ts': 'export default () => "live"',
      'cases/all.yaml': [
        { id: 'outage', input, fixtures: { get_weather: [{ error: 'The service is down.' }] } },
        { id: 'usual', input },
      ],
    }),
  )
  expect(trials.map(({ transcript }) => callsOf(transcript))).toMatchObject([
    [{ error: 'The service is down.' }],
    [{ result: 'live' }],
  ])
})
