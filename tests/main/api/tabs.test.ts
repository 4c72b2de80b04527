import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { newCaseEdit } from '#shared/format/edits'
import { read, tempProject, weatherTool, writeFiles } from '../../support/project'
import { openAsWindow, openTab } from '../../support/window'

const hello = { id: 'hello', input: 'Hello', expect: { calls: [] } }
const heardOf = ({ heard }, type: string) => heard.filter((event) => event.type === type)

test('each tab works on its own project, whichever was opened last', async () => {
  const [a, b] = ['a', 'b'].map((id) => tempProject({ [`tools/${id}.yaml`]: { description: id } }))
  const first = await openAsWindow(a, { isTrusted: false })
  const second = await openTab(first.app, b)
  await first.ask('project.trust', { isTrusted: true })
  await first.ask('project.save', { edits: [newCaseEdit('new', hello)] })
  await first.ask('export.save', { options: { format: 'openai' }, out: 'out.json' })
  await first.ask('run.start')

  expect([first.engine.isTrusted, second.engine.isTrusted]).toEqual([true, false])
  expect([a, b].map((dir) => existsSync(join(dir, 'cases/new.yaml')))).toEqual([true, false])
  expect(JSON.parse(read(a, 'out.json'))).toMatchObject([{ function: { name: 'a' } }])
  expect(second.heard.filter((event) => event.type)).toEqual([])
})

test('two tabs on one project see each other’s edits, trust and runs, and one can leave', async () => {
  const dir = tempProject()
  const first = await openAsWindow(dir, { isTrusted: false })
  const second = await openTab(first.app, join(dir, '..', dir.split('/').at(-1), '.'))
  await first.ask('project.save', { edits: [newCaseEdit('new', hello)] })
  await first.ask('project.trust', { isTrusted: true })
  expect(heardOf(second, 'project').at(-1).project.suites.new).toEqual([hello])
  expect(heardOf(second, 'trust')).toEqual([{ type: 'trust', isTrusted: true }])

  await first.ask('project.close')
  expect(await second.ask('run.start')).toMatchObject({ summary: { passed: 1 } })
  expect(heardOf(first, 'job')).toEqual([])
})

test.each([
  ['callsheet.yaml', 'version: 1\nsystem: Be brief.\nnwo: today\n', 3],
  ['tools/get_weather.yaml', 'descripton: Weather.\n', 1],
])('with a mistake in %s, the window runs nothing, and names it as the command line does', async (file, text, line) => {
  const dir = tempProject({
    'tools/get_weather.yaml': weatherTool,
    'cases/all.yaml': [{ id: 'ask', input: 'Weather in Beijing?', expect: { calls: [{ tool: 'get_weather' }] } }],
    'variants/other.yaml': { system: 'Other.' },
  })
  const { ask } = await openAsWindow(dir)
  writeFiles(dir, { [file]: text })
  for (const [method, input] of Object.entries({
    'run.start': {},
    'compare.start': { variants: ['other'] },
    'coach.ablate': { tool: 'get_weather' },
    'coach.planImprove': { tool: 'get_weather' },
    'playground.send': { model: 'mock', messages: [{ role: 'user', content: 'Hello' }] },
    'tool.try': { id: 'get_weather', args: {} },
    'export.preview': { options: { format: 'ts' } },
  }))
    await expect(ask(method, input), method).rejects.toMatchObject({
      code: 'project-mistakes',
      data: { problems: [{ file, line }] },
    })
  expect(await ask('history.runs')).toEqual([])
})
