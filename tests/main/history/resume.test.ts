import { once } from 'node:events'
import { expect, onTestFinished, test } from 'vitest'
import { runComparison } from '#main/compare/compare'
import { prepareResume } from '#main/runs/resume'
import { runCases } from '#main/runs/run'
import { cli, spawnCli } from '../../support/cli'
import { openWorkspace, runProject } from '../../support/engine'
import { askedIn, numberedCases, weatherCase, weatherProject, weatherReply } from '../../support/history'
import { writeFiles } from '../../support/project'
import { startServer } from '../../support/server'
import { openAsWindow } from '../../support/window'

const signal = new AbortController().signal
const ONE_AT_A_TIME = { defaults: { firstTurn: true, concurrency: 1 } }

function resume(dir: string) {
  const workspace = openWorkspace(dir)
  const { request, resume } = prepareResume(workspace)
  return runCases(workspace, { ...request, maxRequests: undefined }, { signal, resume })
}

test('goes on with the definitions and cases that it began with', async () => {
  const { dir, server, reword } = await weatherProject(numberedCases(4), weatherReply, ONE_AT_A_TIME)
  await runProject(dir, { maxRequests: 2 })
  writeFiles(reword('Edited since.'), { 'cases/all.yaml': [weatherCase('new')] })
  expect(await resume(dir)).toMatchObject({ id: 1, status: 'finished', stopReason: null, summary: { trials: 4 } })
  expect(server.requests.map(askedIn)).toEqual(['good-0', 'good-1', 'good-2', 'good-3'])
  expect(server.requests.at(-1)!.text).not.toContain('Edited since.')
  expect(() => prepareResume(openWorkspace(dir))).toThrow('no run to resume')
  expect(() => prepareResume(openWorkspace(dir), 1)).toThrow('it is complete')
})

test('tries errors again, at the URL as it has since been corrected', async () => {
  const { dir } = await weatherProject(numberedCases(2), (_, response) => response.writeHead(404).end(), ONE_AT_A_TIME)
  expect((await runProject(dir)).record).toMatchObject({ status: 'stopped', summary: { errored: 1 } })
  writeFiles(dir, { 'callsheet.yaml': (await startServer(weatherReply)).settings() })
  expect((await resume(dir)).summary).toEqual({ trials: 2, passed: 2, failed: 0, errored: 0, skipped: 0 })
})

test('is refused once a tool’s code has changed, which the history cannot bring back', async () => {
  const files = { 'tools/add.yaml': { code: './add.ts' }, 'tools/add.ts': 'export default () => 1' }
  const { dir } = await weatherProject(numberedCases(2), weatherReply, { ...ONE_AT_A_TIME, files })
  await runProject(dir, { maxRequests: 1 })
  writeFiles(dir, { 'tools/add.ts': 'export default () => 2' })
  expect(() => resume(dir)).toThrow('tools/add.ts has changed')
})

test('a comparison resumes to the verdict of one that was never stopped', async () => {
  const files = { 'variants/terse.yaml': { tools: { get_weather: { description: 'Weather.' } } } }
  const { dir, server } = await weatherProject([...numberedCases(3), weatherCase('bad')], weatherReply, {
    ...ONE_AT_A_TIME,
    files,
  })
  const request = { variants: ['terse'], seed: 7 }
  const whole = await runComparison(openWorkspace(dir), request, { signal })
  const sent = server.requests.splice(0).map(({ text }) => text)
  await runComparison(openWorkspace(dir), { ...request, maxRequests: 5 }, { signal })
  const resumed = await cli(['run', dir, '--resume', '--json'])
  expect(resumed.json()).toMatchObject({
    run: 2,
    seed: 7,
    requests: 8,
    comparisons: JSON.parse(JSON.stringify(whole.report.comparisons)),
  })
  expect(server.requests.map(({ text }) => text)).toEqual(sent)
})

test('the app follows a run of the command line, runs beside it, and takes it over once it is killed', async () => {
  let hangs = true
  const { dir, server } = await weatherProject(
    numberedCases(3),
    (request) => (hangs && askedIn(request) === 'good-1' ? undefined : weatherReply(request)),
    ONE_AT_A_TIME,
  )
  const { answer: call, heard: events } = await openAsWindow(dir)
  await call('results.list')
  const announced = () => events.findLast(({ type }) => type === 'history')?.runs
  const child = spawnCli(['run', dir])
  onTestFinished(() => void child.kill('SIGKILL'))
  const eventually = { timeout: 50_000 }
  await expect.poll(announced, eventually).toMatchObject([{ id: 1, status: 'running', summary: { trials: 1 } }])
  await expect.poll(() => server.requests.length, eventually).toBe(2)

  expect(await call('history.resume', { runId: 1 })).toMatchObject({ error: { message: 'Run 1 is still under way.' } })
  expect(await call('history.delete', { runId: 1 })).toMatchObject({ error: { message: 'Run 1 is still under way.' } })
  expect(await call('run.start', { cases: ['good-2'] })).toMatchObject({ value: { id: 2, status: 'finished' } })

  child.kill('SIGKILL')
  await once(child, 'close')
  await expect.poll(announced, eventually).toMatchObject([{ id: 2 }, { id: 1, status: 'interrupted' }])
  const shown = events.flatMap((event) => (event.type === 'results' ? event.changed : []))
  expect(shown.map((result) => result.case).sort()).toEqual(['good-0', 'good-2'])

  hangs = false
  expect(await call('history.resume', { runId: 1 })).toMatchObject({
    value: { status: 'finished', summary: { passed: 3 } },
  })
  await call('history.delete', { runId: 1 })
  expect(announced()).toMatchObject([{ id: 2 }])
  expect(await call('results.list')).toMatchObject({ value: [{ case: 'good-2' }] })
})

test('three processes can start a project’s history at once', async () => {
  const { dir } = await weatherProject(numberedCases(40), weatherReply, { defaults: { firstTurn: true } })
  const results = await Promise.all([1, 2, 3].map(() => cli(['run', dir, '--json'])))
  expect(results.map(({ stderr }) => stderr)).toEqual(['', '', ''])
  expect(results.map(({ json }) => [json().run, json().trials.length]).sort()).toEqual([
    [1, 40],
    [2, 40],
    [3, 40],
  ])
})
