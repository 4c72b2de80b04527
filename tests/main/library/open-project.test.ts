import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { expect, onTestFinished, test, vi } from 'vitest'
import { openProject } from '#main/library/open-project'
import { cli, ROOT } from '../../support/cli'
import { tempProject, weatherTool, writeFiles } from '../../support/project'
import { startServer } from '../../support/server'

const files = {
  'tools/get_weather.yaml': weatherTool,
  'cases/all.yaml': [{ id: 'ask', input: 'Weather in Beijing?', expect: { calls: [{ tool: 'get_weather' }] } }],
  'variants/vague.yaml': { tools: { get_weather: { name: 'data', description: 'Gets data.' } } },
}

async function open(dir: string) {
  const project = await openProject(dir)
  onTestFinished(project.close)
  return project
}

test('run, compare and lint give the documents of the command line', async () => {
  const [project, twin] = [await open(tempProject(files)), tempProject(files)]
  const [run, comparison] = await Promise.all([
    project.run({ models: ['mock'] }),
    project.compare({ variants: ['vague'] }),
  ])
  expect(run).toMatchObject({ outcome: 'passed', summary: { passed: 1 } })
  expect(run).toEqual((await cli(['run', twin, '--json'])).json())
  expect(comparison).toEqual((await cli(['compare', twin, '--variant', 'vague', '--json'])).json())
  expect(await project.lint()).toEqual((await cli(['lint', twin, '--json'])).json())
})

test('it refuses what the command line refuses, with a code, and reads the files anew', async () => {
  await expect(openProject(ROOT)).rejects.toThrow('is not a Callsheet project')
  const project = await open(tempProject(files))
  await expect(project.run({ model: 'gpt' })).rejects.toThrow('Unknown key `model`. Did you mean `models`?')
  writeFiles(project.dir, { 'callsheet.yaml': 'version: 1\nsytem: Be brief.\n' })
  await expect(project.run()).rejects.toMatchObject({
    code: 'project-mistakes',
    data: { problems: [{ file: 'callsheet.yaml', line: 2 }] },
  })
  await project.close()
  await expect(project.lint()).rejects.toMatchObject({ code: 'no-project' })
})

test('a signal stops a run, and a key that is set after opening is used', async () => {
  const abort = new AbortController()
  const server = await startServer(() => new Promise(() => abort.abort()))
  onTestFinished(server.close)
  const project = await open(tempProject({ ...files, 'callsheet.yaml': server.settings({ apiKeyEnv: 'LATE_KEY' }) }))
  vi.stubEnv('LATE_KEY', 'set-after-opening')
  expect(await project.run({ signal: abort.signal })).toMatchObject({ outcome: 'incomplete', status: 'stopped' })
  expect(server.requests[0].headers.authorization).toBe('Bearer set-after-opening')
})

test('importing and running change no global or variable, and closing leaves no process', async () => {
  const dir = tempProject({
    'tools/pid.yaml': { code: './pid.ts' },
    'tools/pid.ts': 'export default () => process.pid',
    'cases/all.yaml': [{ id: 'pid', input: 'pid', expect: { calls: [{ tool: 'pid' }] } }],
  })
  const script = `
    const state = () => [Reflect.ownKeys(globalThis).map(String), { ...process.env }, process.eventNames().map(String)]
    const before = state()
    const project = await (await import('callsheet')).openProject(process.argv[1])
    const { trials } = await project.run()
    await project.close()
    console.log(JSON.stringify({ before, after: state(), pid: trials[0].calls[0].value }))`
  const env = { ...process.env, LANGSMITH_TRACING: 'false' }
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script, dir], {
    cwd: ROOT,
    env,
  })
  const { before, after, pid } = JSON.parse(stdout)
  expect(after).toEqual(before)
  expect(pid).toBeGreaterThan(1)
  await vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow('ESRCH'), 10_000)
})
