import { existsSync, readdirSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { cli } from '../../support/cli'
import { tempDir, tempProject, writeFiles } from '../../support/project'
import { openAsWindow } from '../../support/window'

test('work outlasts the app, also while the folder is away', async () => {
  const dir = tempProject({})
  const { ask, home, app } = await openAsWindow(dir)
  const draft = { name: 'draft:tools/查询.zod', value: 'z.obj', base: { type: 'object' } }
  await ask('project.keep', { entries: [{ name: 'gone', value: 1 }, draft, { name: 'gone' }] })
  renameSync(dir, `${dir}-away`)
  await ask('project.keep', { entries: [{ name: 'late', value: 1 }] })
  expect(existsSync(dir)).toBe(false)
  renameSync(`${dir}-away`, dir)
  await app.close()

  writeFiles(dir, { '.callsheet/work/broken.json': '{"name":' })
  const keptIn = async (options) => (await (await openAsWindow(dir, options)).ask('project.open', { dir })).kept
  expect((await keptIn({ home })).map(({ value }) => String(value)).sort()).toEqual(['1', 'z.obj'])
  expect(await keptIn({})).toEqual([draft])
})

test('a path that starts with ~ is in the home folder, in the window and on the command line', async () => {
  const [home, cwd] = [tempDir(), tempDir()]
  const env = { HOME: home, USERPROFILE: home }
  await cli(['init', '~/typed', '--example', 'weather-calculator'], env, cwd)
  await cli(['run', '--junit=~/report.xml', '~/typed'], env, cwd)

  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value)
  const { ask } = await openAsWindow('~/typed')
  await ask('history.saveReport', { runId: 1, format: 'csv', path: '~/report.csv' })
  await ask('project.create', { dir: '~/made', name: 'Made' })
  expect(readdirSync(home)).toEqual(expect.arrayContaining(['made', 'report.csv', 'report.xml', 'typed']))
  expect([readdirSync(cwd), existsSync(join(home, 'typed/~'))]).toEqual([[], false])
})
