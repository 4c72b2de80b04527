import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { ROOT } from '../support/cli'
import { runProject } from '../support/engine'
import { read, tempDir, writeFiles } from '../support/project'
import { startServer } from '../support/server'

/** A copy of the example whose tools call `origin`. */
function exampleAt(origin: string) {
  const dir = tempDir()
  cpSync(join(ROOT, 'examples/search-translate'), dir, { recursive: true })
  for (const file of ['web_search', 'translate', 'encyclopedia'].map((id) => `tools/${id}.yaml`))
    writeFiles(dir, { [file]: read(dir, file).replace('http://127.0.0.1:8377', origin) })
  return dir
}

test('the cases run from fixtures, and the mock does better on the thorough wording', async () => {
  const server = await startServer(() => ({}))
  const { trials, workspace } = await runProject(exampleAt(server.url), { variants: ['base', 'thorough'] })
  const passes = (name: string) => trials.filter(({ variant, status }) => variant === name && status === 'pass').length
  expect(workspace.project.problems).toEqual([])
  expect([trials.length, passes('base'), passes('thorough')]).toEqual([80, 26, 37])
  expect(server.requests).toEqual([])
})

test('the real bodies work against the stand-in, up to the translator’s rate limit', async () => {
  const standIn = spawn(process.execPath, [join(ROOT, 'examples/search-translate/stand-in/server.mjs'), '0'])
  onTestFinished(() => void standIn.kill())
  const [origin] = /http:\S+/.exec(await once(standIn.stdout, 'data').then(String))!
  const dir = exampleAt(origin)
  writeFiles(dir, { 'cases/live.yaml': read(dir, 'stand-in/live.yaml') })
  expect((await runProject(dir, { tags: ['live'] })).record.summary).toMatchObject({ trials: 6, passed: 6 })
  const { trials } = await runProject(dir, { cases: ['live-translate'], repeats: 5, concurrency: 1 })
  expect(trials.map(({ cause }) => cause)).toEqual([null, null, null, null, 'tool-error'])
  expect(trials[4].transcript.answer).toContain('5 requests a minute')
})
