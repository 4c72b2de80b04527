import { expect, test } from 'vitest'
import { toolEdit } from '#shared/format/edits'
import { withValueAt } from '#shared/json'
import { moveParameter, renameTool } from '#shared/refactor/refactor'
import { cli } from '../../support/cli'
import { openWorkspace, runProject } from '../../support/engine'
import { tempProject } from '../../support/project'

const args = { city: '北京', unit: 'c' }
const FILES = {
  'tools/weather.yaml': {
    name: 'weather',
    description: 'Old.',
    parameters: {
      type: 'object',
      properties: { unit: { type: 'string' }, city: { type: 'string', description: 'Where.' } },
    },
    fixtures: [{ when: { city: '北京' }, result: 'Warm.' }],
  },
  'cases/all.yaml': [{ id: 'asks', input: '北京?', expect: { calls: [{ tool: 'weather', args }] } }],
}

test.each(['weather', 'sky'])('restoring `%s` after renames and a removal takes the cases back with it', async (id) => {
  const dir = tempProject(FILES)
  await runProject(dir, { models: ['mock'] })
  const workspace = openWorkspace(dir)
  for (const edits of [
    (project) => moveParameter(project, 'weather', { from: ['city'], to: 'place' }),
    (project) => moveParameter(project, 'weather', { from: ['unit'], to: null }),
    (project) => {
      const reworded = withValueAt(project.tools.weather, ['parameters', 'properties', 'place', 'description'], 'New.')
      return [toolEdit(project, 'weather', { ...reworded, description: 'New.' })]
    },
    (project) => renameTool(project, 'weather', 'sky'),
  ])
    workspace.save(edits(workspace.project))

  expect((await cli(['restore', dir, '--run', '1', '--tool', id])).code).toBe(0)
  const { tools, suites } = openWorkspace(dir).project
  expect(tools).toEqual({ sky: FILES['tools/weather.yaml'] })
  expect(suites.all[0].expect.calls).toEqual([{ tool: 'sky', args }])
})

test('a parameter that edited code now reads keeps its name', async () => {
  const { fixtures: _, ...tool } = FILES['tools/weather.yaml']
  const files = { 'tools/weather.yaml': { ...tool, code: './w.ts' }, 'tools/w.ts': 'export default (a) => a.city' }
  const dir = tempProject({ ...FILES, ...files })
  await runProject(dir, { models: ['mock'], firstTurn: true })
  const workspace = openWorkspace(dir)
  workspace.save([
    ...moveParameter(workspace.project, 'weather', { from: ['city'], to: 'place' }),
    { kind: 'source', file: 'tools/w.ts', before: files['tools/w.ts'], after: 'export default (a) => a.place' },
  ])
  expect((await cli(['restore', dir, '--run', '1', '--tool', 'weather'])).code).toBe(0)
  expect(openWorkspace(dir).project.tools.weather.parameters.properties).toHaveProperty('place')
})
