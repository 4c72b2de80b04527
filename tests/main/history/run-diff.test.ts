import { expect, test } from 'vitest'
import { diffRuns } from '#main/history/run-diff'
import { restoreTool, pastWordingOf } from '#shared/history/restore'
import { cli } from '../../support/cli'
import { openWorkspace, runProject } from '../../support/engine'
import { askedIn, weatherCase, weatherProject, weatherReply } from '../../support/history'
import { read, weatherTool, writeFiles } from '../../support/project'
import { chatReply } from '../../support/server'

/** Calls the tool only for a request that its description mentions. */
const byWording = (request) =>
  request.body.tools[0].function.description.includes(askedIn(request)) ? weatherReply(request) : chatReply('No.')
const CASES = ['rain', 'snow', 'wind'].map((id) => weatherCase(id))
const FIRST_TURN = { defaults: { firstTurn: true } }

test('`diff` shows what changed and what that fixed or broke, and `restore` takes the wording back', async () => {
  const { dir, reword } = await weatherProject(CASES, byWording, FIRST_TURN)
  await runProject(reword('For rain and wind.'))
  const edited = `# Mine.\nname: get_weather\ndescription: For snow and wind.\nparameters: ${JSON.stringify(weatherTool.parameters)}\nfixtures: [{ result: new }]\n`
  await runProject(
    writeFiles(dir, { 'tools/get_weather.yaml': edited, 'cases/more.yaml': [weatherCase('hail\u001b[2J')] }),
  )

  const { code, stdout } = await cli(['diff', dir])
  expect(code).toBe(1)
  expect(stdout).toContain(
    '1 case fixed, 1 broken. Of the 3 cases that both runs judged, 2 passed before and 2 after. Judged in one run only: `hail\\u001b[2J`.',
  )
  expect(stdout).toContain('✓ snow  no-call → passed\n✗ rain  passed → no-call')
  expect(stdout).toContain('Tool get_weather: description\n- For rain and wind.\n+ For snow and wind.')
  expect(stdout).toContain('Tool get_weather: fixtures')

  expect((await cli(['restore', dir, '--run', '1', '--tool', 'get_weather'])).code).toBe(0)
  expect(read(dir, 'tools/get_weather.yaml')).toBe(edited.replace('snow', 'rain'))
  expect((await cli(['history', dir])).stdout).toMatch(/^2 +run +.* finished +4\/4 +50% +local\n1 +run /m)
})

test('takes a column that both runs have, or those that are named', async () => {
  const files = { 'variants/snowy.yaml': { system: 'Be brief.', tools: { get_weather: { description: 'For snow.' } } } }
  const { dir } = await weatherProject(CASES, byWording, { ...FIRST_TURN, files })
  await runProject(dir, { models: ['mock', 'local'] })
  const { history } = (await runProject(dir, { variants: ['snowy', 'base'] })).workspace

  const same = await diffRuns(history, { runId: 1 }, { runId: 2 })
  expect(same).toMatchObject({ before: { model: 'local' }, after: { variant: 'base' }, changes: [], fixed: [] })
  const named = await diffRuns(history, { runId: 1, model: 'local' }, { runId: 2, variant: 'snowy' })
  expect(named.changes.map(({ field, after }) => [field, after])).toEqual([
    ['description', 'For snow.'],
    ['system', 'Be brief.'],
  ])
  expect(named.fixed).toMatchObject([{ after: { case: 'snow' } }])
  await expect(diffRuns(history, { runId: 1 }, { runId: 2, model: 'mock' })).rejects.toThrow('Run 2 has no such model')
  await expect(diffRuns(history, { runId: 9 }, { runId: 2 })).rejects.toThrow('no run 9')
})

test('a deleted tool comes back whole, and an unchanged one needs no edit', async () => {
  const { dir } = await weatherProject(CASES, byWording, FIRST_TURN)
  const { project } = openWorkspace(dir)
  const past = pastWordingOf(project, 'base')
  expect(restoreTool(project, past, 'get_weather')).toEqual([])
  expect(restoreTool({ ...project, tools: {} }, past, 'get_weather')).toMatchObject([
    { before: null, after: weatherTool },
  ])
})
