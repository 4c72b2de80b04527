import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { applyEdits, invert, settingsEdit, toolEdit } from '#shared/format/edits'
import { renameTool } from '#shared/refactor/refactor'
import { adopt, adoptMeasured, isAdopted } from '#shared/variants/adopt'
import { openWorkspace, runProject } from '../../support/engine'
import { read, tempProject, weatherTool } from '../../support/project'
import { chatReply, startServer } from '../../support/server'

function adoptIn(files, compared?) {
  const dir = tempProject(files)
  const workspace = openWorkspace(dir)
  const { edits, leftovers } = adopt(workspace.project, 'new', compared ?? workspace.project.variants.new)
  expect(workspace.write(edits)).toEqual([])
  return { dir, workspace, edits, leftovers, project: workspace.project }
}

test('writes the wording into the tool, keeps comments, and is undone to the letter', () => {
  const files = {
    'tools/t.yaml': '# Ours.\nname: t\ndescription: Old. # Vague.\n',
    'variants/new.yaml': '# A try.\nsystem: Use tools.\ntools:\n  t:\n    description: New.\n',
  }
  const { dir, workspace, edits, project } = adoptIn(files)
  expect(read(dir, 'tools/t.yaml')).toBe('# Ours.\nname: t\ndescription: New. # Vague.\n')
  expect(project.settings.system).toBe('Use tools.')
  expect(existsSync(join(dir, 'variants/new.yaml'))).toBe(false)

  workspace.write(invert(edits))
  const before = workspace.project
  expect([project, before].map((now) => isAdopted(before, before.variants.new, now))).toEqual([true, false])
  for (const [path, text] of Object.entries(files)) expect(read(dir, path)).toBe(text)
  expect(workspace.project.settings).toEqual({ version: 1 })
})

test('after a renaming is adopted, the model gets what the variant sent, and the cases still pass', async () => {
  const server = await startServer(({ body }) =>
    chatReply(body.messages.at(-1).role === 'tool' ? 'Warm.' : [['weather_now', { place: 'Beijing' }]]),
  )
  const earlier = { id: 'c1', function: { name: 'get_weather', arguments: '{"city":"Paris"}' } }
  const call = { tool: 'get_weather', args: { city: 'Beijing' } }
  const files = {
    'callsheet.yaml': server.settings({}, { concurrency: 1 }),
    'tools/get_weather.yaml': weatherTool,
    'variants/new.yaml': { tools: { get_weather: { name: 'weather_now', renameArgs: { city: 'place' } } } },
    'variants/other.yaml': {
      tools: { get_weather: { parameters: { properties: { city: { description: 'Where.' } } } } },
    },
    'cases/all.yaml': [
      { id: 'alone', call, expect: { result: { temp: 25.3 } } },
      {
        id: 'follow-up',
        messages: [
          { role: 'user', content: 'Paris?' },
          { role: 'assistant', tool_calls: [earlier] },
          { role: 'tool', tool_call_id: 'c1', content: 'Cold.' },
          { role: 'user', content: 'And Beijing?' },
        ],
        fixtures: { get_weather: [{ when: { city: 'Beijing' }, result: 'Warm.' }] },
        expect: [{ calls: [{ ...call, args: { $oneOf: [{ city: 'Peking' }, { city: 'Beijing' }] } }] }],
        script: [{ calls: [call] }, { text: 'Warm.' }],
      },
    ],
  }
  await runProject(tempProject(files), { variants: ['new'], cases: ['follow-up'] })
  const { dir, project } = adoptIn(files)
  const { record } = await runProject(dir, { models: ['local', 'script'] })
  expect(record.summary).toMatchObject({ trials: 4, passed: 4 })
  expect(server.requests[2].text).toBe(server.requests[0].text)
  expect(project.variants.other.tools.get_weather.parameters).toEqual({
    properties: { place: { description: 'Where.' } },
  })
})

test('an HTTP body follows the renaming', () => {
  const http = (name) => ({
    url: `http://127.0.0.1/{{ args.${name} }}/{{args.cityId}}`,
    body: [`{{args.${name}.x}}`],
    clamp: { [name]: { min: 1 } },
  })
  const { project } = adoptIn({
    'tools/t.yaml': { parameters: weatherTool.parameters, http: http('city') },
    'variants/new.yaml': { tools: { t: { renameArgs: { city: 'place' } } } },
  })
  expect(project.tools.t.http).toEqual(http('place'))
})

test('what would break or replace a real body stays in the variant, as does routing', () => {
  const kept = { renameArgs: { city: 'place' }, fixtures: [{ result: 1 }] }
  const tool = { parameters: weatherTool.parameters, code: './t.ts' }
  const { project, leftovers } = adoptIn({
    'tools/t.yaml': tool,
    'tools/t.ts': 'export default ({ city }) => city',
    'variants/new.yaml': { routing: 'category', tools: { t: { description: 'New.', ...kept } } },
  })
  expect(project.tools.t).toEqual({ ...tool, description: 'New.' })
  expect(project.variants.new).toEqual({ routing: 'category', tools: { t: kept } })
  expect(leftovers).toHaveLength(3)
})

test('adopting the wording of a past comparison spares a variant that was edited since', () => {
  const worded = (description) => ({ tools: { t: { description } } })
  const { project } = adoptIn({ 'tools/t.yaml': {}, 'variants/new.yaml': worded('Later.') }, worded('Compared.'))
  expect([project.tools.t.description, project.variants.new]).toEqual(['Compared.', worded('Later.')])
})

test('adopting a measured wording follows a rename, and names the newer texts that it would overwrite', () => {
  const variant = { system: 'Tried.', tools: { t: { description: 'Tried.' } } }
  const { project: then } = openWorkspace(tempProject({ 'tools/t.yaml': weatherTool, 'variants/new.yaml': variant }))
  const replacedAfter = (edits) => adoptMeasured(then, applyEdits(then, edits), 'new', variant).replaced
  expect(replacedAfter([toolEdit(then, 't', { ...weatherTool, category: 'sky' })])).toEqual([])
  expect(
    replacedAfter([
      settingsEdit(then, { version: 1, system: 'Newer.' }),
      toolEdit(then, 't', { ...weatherTool, description: 'Newer.' }),
    ]),
  ).toEqual(['the system prompt', 'the description of `t`'])

  const renamed = applyEdits(then, renameTool(then, 't', 'sky'))
  const { edits, replaced } = adoptMeasured(then, renamed, 'new', variant)
  const { tools, variants } = applyEdits(renamed, edits)
  expect([tools.sky.description, variants, replaced]).toEqual(['Tried.', {}, []])
})
