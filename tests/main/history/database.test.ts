import { cpSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { HISTORY_FILE } from '#main/history/database'
import { openSqlite } from '#main/system/local-folder'
import { prepareResume } from '#main/runs/resume'
import { StoredRun } from '#main/history/stored-run'
import { runCases } from '#main/runs/run'
import { cli, ROOT } from '../../support/cli'
import { openWorkspace, runProject } from '../../support/engine'
import { numberedCases, weatherCase, weatherProject } from '../../support/history'
import { read, tempDir, writeFiles } from '../../support/project'

const FIXTURE = join(ROOT, 'tests/fixtures/version-1')

function copyOfFixture() {
  const dir = tempDir()
  cpSync(join(FIXTURE, 'project'), dir, { recursive: true })
  return writeFiles(dir, { [HISTORY_FILE]: readFileSync(join(FIXTURE, 'history.db')) })
}

// These files never change. A release that cannot read them needs a migration.
describe('format version 1', () => {
  test('its project opens, and replays its recording', async () => {
    const { workspace, record } = await runProject(copyOfFixture(), { repeats: 2, replay: 'recordings.jsonl' })
    expect(workspace.project.problems).toEqual([])
    expect(record).toMatchObject({ id: 4, summary: { trials: 10, passed: 8, failed: 2, errored: 0 } })
  })

  test('its history opens: runs, trials, exchanges, definitions and a comparison', async () => {
    const { history } = openWorkspace(copyOfFixture())
    expect(history.runs().map(({ kind, status }) => `${kind} ${status}`)).toEqual([
      'run stopped',
      'compare finished',
      'run finished',
    ])
    const run = new StoredRun(history, 1)
    const [column] = await run.statistics()
    expect(column).toMatchObject({
      model: 'local',
      trials: { passed: 8, failed: 2 },
      causes: [{ cause: 'wrong-args', trials: 2 }],
    })
    const failed = run.exampleOf(column!, 'fahrenheit')!
    expect(run.verdict(failed).message).toBe(failed.message)
    expect(history.exchanges(1, failed)[0]!.request).toContain('Current weather for one city.')
    expect(history.report(2)).toMatchObject({ comparisons: [{ variant: 'explicit', verdict: 'unclear' }] })
  })

  test('its stopped run resumes', async () => {
    const workspace = openWorkspace(copyOfFixture())
    const { request, resume } = prepareResume(workspace)
    const control = { signal: new AbortController().signal, resume }
    expect(await runCases(workspace, { ...request, maxRequests: 100 }, control)).toMatchObject({
      id: 3,
      status: 'finished',
      summary: { trials: 5 },
    })
  })
})

const overwrite = (from: number) => (file: string) => writeFileSync(file, readFileSync(file).fill('x', from))

test.each([
  ['not a database', overwrite(0), 'is damaged'],
  ['overwritten past its first page', overwrite(4096), 'is damaged'],
  ['cut short', (file: string) => writeFileSync(file, readFileSync(file).subarray(0, 9000)), 'is damaged'],
  [
    'from a newer version',
    (file: string) => openSqlite(file).exec('PRAGMA journal_mode = DELETE; PRAGMA user_version = 99'),
    'a newer Callsheet',
  ],
])('a history that is %s gets a clear message, and stays as it is', async (_, spoil, message) => {
  const { dir, server } = await weatherProject([weatherCase('good')])
  const file = join(writeFiles(dir, { [HISTORY_FILE]: readFileSync(join(FIXTURE, 'history.db')) }), HISTORY_FILE)
  spoil(file)
  const before = readFileSync(file)
  const { code, stderr } = await cli(['run', dir])
  expect([code, server.requests]).toEqual([2, []])
  expect(stderr).toMatch(new RegExp(`^error: ${HISTORY_FILE} .*${message}, and was left as it is\\. .*\\n$`))
  expect(readFileSync(file).equals(before)).toBe(true)
})

test('the history keeps itself out of git, and reading does not make one', async () => {
  const { dir } = await weatherProject([weatherCase('good')])
  expect(openWorkspace(dir).history.runs()).toEqual([])
  expect(() => read(dir, HISTORY_FILE)).toThrow('ENOENT')
  await runProject(dir)
  expect(read(dir, '.callsheet/.gitignore')).toBe('*\n')
})

test('only the runs of another process count as outside changes', async () => {
  const { dir } = await weatherProject([weatherCase('good')])
  const { workspace } = await runProject(dir)
  expect(workspace.history.outsideVersion()).toBe(0)
  expect(openWorkspace(dir).history.outsideVersion()).not.toBe(0)
  await cli(['run', dir])
  expect(workspace.history.outsideVersion()).not.toBe(0)
})

test('each case is summed up once, also where they fill several pages', async () => {
  const cases = numberedCases(501)
  const { dir } = await weatherProject(cases)
  const { workspace, record } = await runProject(dir, { models: ['script'], repeats: 2 })
  const rows = Array.from(workspace.history.caseSummaries(record.id), (row) => [row.case, row.summary.trials])
  expect(rows).toEqual(
    cases
      .map(({ id }) => id)
      .sort()
      .map((id) => [id, 2]),
  )
})
