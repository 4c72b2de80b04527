import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { cli, spawnCli } from '../../support/cli'
import { read, tempProject, weatherTool } from '../../support/project'

const TOOLS = [{ name: 'get_weather', description: 'Other\u001b[2J.' }, { name: 'add', description: 'Adds.' }, {}]
const project = () =>
  tempProject({
    'tools/get_weather.yaml': weatherTool,
    'tools.json': JSON.stringify(TOOLS),
    'sheet.csv': 'Frage;Tool\nWetter?;get_weather\n',
  })

test('a clash stops the import until --on-clash settles it, and a bad item is reported', async () => {
  const dir = project()
  const refused = await cli(['import', '--from', 'tools.json'], {}, dir)
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('already has `get_weather`') })
  expect(existsSync(join(dir, 'tools/add.yaml'))).toBe(false)

  const { code, stdout, stderr } = await cli(['import', '--from', 'tools.json', '--on-clash', 'replace'], {}, dir)
  expect(code).toBe(0)
  expect(stdout).toContain('Imported 2 tools. 1 item could not come in.')
  expect(stdout).not.toContain('\u001b')
  expect(stderr).toContain('warning: item 3')
  expect(read(dir, 'tools/add.yaml')).toBe('name: add\ndescription: Adds.\n')
})

test('--dry-run with --only and --json lists the choice, and saves nothing', async () => {
  const dir = project()
  const { json } = await cli(['import', '--from', 'tools.json', '--only', 'add', '--dry-run', '--json'], {}, dir)
  expect(json()).toMatchObject({ format: 'openai', saved: false, items: [{ kind: 'tool', id: 'add', outcome: 'add' }] })
  expect(existsSync(join(dir, 'tools/add.yaml'))).toBe(false)
})

test('a table with an unknown header needs --column, and may come on standard input', async () => {
  const dir = project()
  const refused = await cli(['import', '--from', 'sheet.csv'], {}, dir)
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('The columns are `Frage`, `Tool`') })

  const child = spawnCli(['import', dir, '--from', '-', '--suite', 'german', '--column', 'Frage=input'])
  child.stdin.end(`\ufeff${read(dir, 'sheet.csv')}`)
  expect(await once(child, 'close')).toEqual([0, null])
  expect(read(dir, 'cases/german.yaml')).toContain('input: Wetter?')
})
