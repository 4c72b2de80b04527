import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { readSource } from '#main/import/read'
import { definitionOf } from '#shared/format/tool'
import { mapValues } from '#shared/json'
import { cli, ROOT } from '../../support/cli'
import { openWorkspace } from '../../support/engine'
import { lacksPython, PYTHON } from '../../support/needs'
import { tempProject, weatherTool } from '../../support/project'

const tools = {
  get_weather: weatherTool,
  odd: {
    description: '查询 `${x}` """ \\ 😀',
    parameters: { type: 'object', properties: { a: { not: { type: 'null' } } }, required: ['a'] },
  },
}
const definitions = (all) => mapValues(all, (tool, id) => definitionOf(id, tool))

function project() {
  const dir = tempProject({ 'tools/get_weather.yaml': tools.get_weather, 'tools/odd.yaml': tools.odd })
  symlinkSync(join(ROOT, 'node_modules'), join(dir, 'node_modules'), 'junction')
  return dir
}

test.for([
  ['ts', 'index.ts'],
  ['python', '__init__.py'],
])('an export as %s imports as the same definitions', async ([format, file], { skip }) => {
  if (format === 'python' && lacksPython()) skip()
  const dir = project()
  expect(await cli(['export', '--format', format, '--out', 'shipped'], {}, dir)).toMatchObject({ code: 0 })
  const found = await readSource(openWorkspace(dir), { kind: 'file', path: `shipped/${file}` }, { python: PYTHON })
  expect(definitions(found.tools)).toEqual(definitions(tools))
})

test('so do the tools that `callsheet mcp` serves', async () => {
  const server = { command: process.execPath, args: [`${ROOT}bin/callsheet.js`, 'mcp', project()] }
  const found = await readSource(openWorkspace(tempProject()), { kind: 'mcp', server })
  expect(definitions(found.tools)).toEqual(definitions(tools))
})
