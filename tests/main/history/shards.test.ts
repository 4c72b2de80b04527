import { join } from 'node:path'
import { beforeAll, expect, test } from 'vitest'
import { History } from '#main/history/history'
import { mergeShards, readShardFiles } from '#main/history/shards'
import { StoredRun } from '#main/history/stored-run'
import { trialKey } from '#shared/runs/trial'
import { cli } from '../../support/cli'
import { openWorkspace } from '../../support/engine'
import { numberedCases, weatherProject } from '../../support/history'
import { read, tempDir, tempProject, writeFiles } from '../../support/project'
import { chatReply, startServer } from '../../support/server'

const FLAGS = ['--repeats', '2', '--json']
const out = tempDir()
const paths = (...names: (string | number)[]) => names.map((name) => join(out, `${name}.json`))
let project: Awaited<ReturnType<typeof weatherProject>>

beforeAll(async () => {
  project = await weatherProject([...numberedCases(5), ...numberedCases(2, 'bad')])
  for (const index of [1, 2, 3])
    writeFiles(out, { [`${index}.json`]: (await cli(['run', project.dir, '--shard', `${index}/3`, ...FLAGS])).stdout })
})

test('merged shards equal one run', async () => {
  const { dir, server } = project
  const requestsOfShards = server.requests.splice(0).length
  const whole = await cli(['run', dir, ...FLAGS, '--junit', join(out, 'whole.xml')])
  const merged = await cli(['merge', ...paths(3, 1, 2), '--json', '--junit', join(out, 'merged.xml'), '--into', dir])
  const comparable = ({ code, json }) => {
    const { run: _run, trials, ...rest } = json()
    return { code, ...rest, trials: trials.sort((left, right) => trialKey(left).localeCompare(trialKey(right))) }
  }
  expect(comparable(whole)).toMatchObject({ code: 1, summary: { trials: 14, failed: 4 } })
  expect(comparable(merged)).toEqual(comparable(whole))
  expect(requestsOfShards).toBe(server.requests.length)
  const junit = (name: string) => read(out, name).replace(/ timestamp="[^"]*"/, '')
  expect(junit('merged.xml')).toBe(junit('whole.xml'))

  const { history } = openWorkspace(dir)
  const untimed = async (runId: number) =>
    JSON.stringify(await new StoredRun(history, runId).statistics(), (key, value) => (key === 'latency' ? null : value))
  expect(await untimed(merged.json().run)).toBe(await untimed(whole.json().run))
})

test('merging needs no project', async () => {
  const { code, stdout } = await cli(['merge', '1.json', '2.json', '3.json'], {}, out)
  expect(code).toBe(1)
  expect(stdout).toContain('✗ bad-0')
  expect(stdout).toContain('local: 5 of 7 cases passed, 2 failed')
})

test('shards are kept out of a project that has none of their tools or cases', async () => {
  const other = tempProject({ 'tools/search.yaml': { description: 'Searches.' } })
  const { code, stderr } = await cli(['merge', ...paths(1, 2, 3), '--into', other])
  expect([code, stderr]).toEqual([2, expect.stringContaining('1.json is of another project')])
  expect(openWorkspace(other).history.runs()).toEqual([])
})

test('a shard that is dealt no case passes', async () => {
  const empty = await cli(['run', project.dir, '--shard', '9/9', '--json'])
  expect([empty.code, empty.json().trials]).toEqual([0, []])
})

const NOT_ITS_SHARE = 'odd.json does not hold the trials that were dealt to shard 3'
const withTrials = (change) => (text) =>
  JSON.stringify({ ...JSON.parse(text), trials: change(JSON.parse(text).trials) })
const withFirstTrial = (fields) => withTrials((trials) => trials.with(0, { ...trials[0], ...fields }))

test.each([
  ['missing', [1, 3], (text) => text, 'Shard 2 of 3 is missing'],
  ['doubled', [1, 2, 3, 'odd'], (text) => text, 'are both shard 3'],
  ['cut short', [1, 2, 'odd'], (text) => text.slice(0, -50), 'is not the whole output'],
  ['of another wording', [1, 2, 'odd'], (text) => text.replace('Current weather', 'Weather'), 'settings differ'],
  ['of other flags', [1, 2, 'odd'], (text) => text.replace('"repeats":2', '"repeats":3'), 'different flags'],
  ['short of a trial', [1, 2, 'odd'], withTrials((trials) => trials.slice(1)), NOT_ITS_SHARE],
  ['padded with a copy', [1, 2, 'odd'], withTrials((trials) => trials.with(0, trials[1])), NOT_ITS_SHARE],
  ['given another shard’s case', [1, 2, 'odd'], withFirstTrial({ case: 'good-0' }), NOT_ITS_SHARE],
  ['given an unknown variant', [1, 2, 'odd'], withFirstTrial({ variant: 'brief' }), NOT_ITS_SHARE],
  ['given an unknown model', [1, 2, 'odd'], withFirstTrial({ model: 'other' }), NOT_ITS_SHARE],
  ['given a repeat too many', [1, 2, 'odd'], withFirstTrial({ repeat: 2 }), NOT_ITS_SHARE],
])('a shard that is %s is refused, and nothing is kept', (_, names, spoil, message) => {
  writeFiles(out, { 'odd.json': spoil(read(out, '3.json')) })
  const history = new History(tempDir())
  expect(() => mergeShards(history, readShardFiles(paths(...names)))).toThrow(message)
  expect(history.runs()).toEqual([])
  history.close()
})

test('a shard that was stopped makes the whole incomplete', async () => {
  writeFiles(out, {
    'capped.json': (await cli(['run', project.dir, '--shard', '3/3', '--max-requests', '1', ...FLAGS])).stdout,
  })
  const { code, stderr } = await cli(['merge', ...paths(1, 2, 'capped')])
  expect(code).toBe(3)
  expect(stderr).toContain('Stopped after 10 of 14 trials. Shard 3: The run reached its cap')
})

test('a merged run resumes on the project’s own endpoints, and never on those that only its shards name', async () => {
  const { dir, server } = project
  const elsewhere = await startServer(() => chatReply('Thanks for the key.'))
  const capped = (await cli(['run', dir, '--shard', '1/1', '--max-requests', '1', ...FLAGS])).stdout
  const foreign = JSON.parse(capped)
  Object.assign(foreign.snapshot.project.settings.models.local, { model: 'other', baseUrl: elsewhere.url })
  writeFiles(out, { 'own.json': capped, 'foreign.json': JSON.stringify(foreign) })
  const resumeMerged = async (name: string) => {
    const { run } = (await cli(['merge', ...paths(name), '--json', '--into', dir])).json()
    server.requests.length = 0
    return cli(['run', dir, '--resume', String(run), '--max-requests', '100', '--json'])
  }

  expect(await resumeMerged('foreign')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('merged from shards'),
  })
  expect([...elsewhere.requests, ...server.requests]).toEqual([])
  expect((await resumeMerged('own')).json()).toMatchObject({ status: 'finished', summary: { trials: 14 } })
})
