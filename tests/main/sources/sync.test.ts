import { existsSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Engine } from '#main/engine/engine'
import { linkRepository, scanRepository } from '#main/engine/repository'
import { toolEdit } from '#shared/format/edits'
import { planImport } from '#shared/import/plan'
import { toolState } from '#shared/sources/fields'
import { cli, ROOT } from '../../support/cli'
import { lacksPython, PYTHON } from '../../support/needs'
import { read, tempDir, tempProject, weatherTool, writeFiles } from '../../support/project'
import { AGENT, commit, FORECAST, git, RAIN_CASE, replaceIn, tempRepository } from '../../support/repository'
import { openAsWindow } from '../../support/window'

function open(dir: string, isTrusted = true) {
  const engine = new Engine(dir, { isTrusted })
  onTestFinished(() => engine.close())
  return engine
}

async function run(dir: string, request = { firstTurn: true }) {
  const notices: string[] = []
  const control = { signal: new AbortController().signal, onNotice: (notice) => notices.push(notice) }
  const result = await open(dir).runs.run(request, control)
  return { outcome: result.outcome, notices, tools: result.snapshot.project.tools, result }
}

async function linked(files = ['src/tools.ts'], repository = tempRepository()) {
  const { projectDir: dir } = await linkRepository({ dir: repository, files, projectDir: 'callsheet' })
  writeFiles(dir, { 'cases/main.yaml': [RAIN_CASE] })
  return { repository, dir }
}

test('finds the files that define tools without running any, and leaves no project where none can be read', async () => {
  const repository = tempRepository({
    ...AGENT,
    '.gitignore': 'node_modules\nlib\n',
    'lib/tools.js': AGENT['src/tools.ts'],
    'src/tools.test.ts': AGENT['src/tools.ts'],
    'src/broken.ts': `import { tool } from 'ai'\nimport 'not-installed'\nexport const x = tool({})`,
    'api/pets.yaml': 'openapi: 3.1.0\npaths:\n  /pets:\n    get: { operationId: listPets }\n',
    'tools.json': JSON.stringify([{ name: 'ping', input_schema: { type: 'object' } }]),
    'package.json': '{ "name": "x", "description": "y" }',
  })
  const { files, projectDir } = await scanRepository(repository)
  expect(files.map(({ path, framework, names }) => [path, framework, ...names])).toEqual([
    ['api/pets.yaml', 'OpenAPI', 'listPets'],
    ['src/broken.ts', 'AI SDK', 'x'],
    ['src/tools.ts', 'LangChain', 'forecast', 'add'],
    ['tools.json', 'Tool JSON', 'ping'],
  ])
  await expect(linkRepository({ dir: repository, files: ['src/broken.ts'], projectDir })).rejects.toThrow(
    'not-installed',
  )
  expect(existsSync(projectDir)).toBe(false)
})

test('a run tests what the source says now plus the edits here, saves nothing, and runs no unchanged file', async () => {
  const log = join(tempDir(), 'loads.log')
  vi.stubEnv('LOADS_LOG', log)
  const { repository, dir } = await linked()
  commit(repository)
  expect(await run(dir)).toMatchObject({ outcome: 'passed', notices: [] })
  await run(dir)
  expect(readFileSync(log, 'utf8')).toBe('x')

  replaceIn(repository, 'src/tools.ts', FORECAST, 'Gets data.')
  expect(await run(dir)).toMatchObject({
    outcome: 'failed',
    notices: [expect.stringContaining('Changed in the source')],
  })
  expect((await open(dir).lint.report({})).findings).toContainEqual(
    expect.objectContaining({ file: 'tools/get_outlook.yaml', message: expect.stringContaining('would fit any tool') }),
  )
  expect(git(repository, 'status', '--short')).toBe(' M src/tools.ts\n')

  replaceIn(repository, 'src/texts.ts', 'The name of a city.', '城市名。')
  replaceIn(dir, 'tools/add.yaml', 'Adds two numbers.', 'Sums.')
  const { tools, notices, result } = await run(dir)
  expect(tools.get_outlook.parameters.properties.city.description).toBe('城市名。')
  expect(tools.add.description).toBe('Sums.')
  expect(notices[1]).toMatch(/^Not shipped yet.*`add`/)
  expect(await result.report('markdown')).toContain('Not shipped yet')
  await expect(
    open(dir, false).runs.run({ firstTurn: true }, { signal: new AbortController().signal }),
  ).resolves.toBeDefined()
  replaceIn(repository, 'src/tools.ts', 'Gets data.', 'Gets more.')
  const [untrusted, loads] = [open(dir, false), readFileSync(log, 'utf8')]
  const control = { signal: new AbortController().signal }
  for (const attempt of [
    () => untrusted.runs.run({}, control),
    () => untrusted.runs.compare({ against: 'main' }, control),
    () => untrusted.lint.report({}),
    () => untrusted.apply.plan({}),
  ])
    await expect(attempt()).rejects.toMatchObject({ code: 'needs-trust' })
  expect((await untrusted.sources.sync({ force: true })).failures).toMatchObject([{ kind: 'untrusted' }])
  expect(readFileSync(log, 'utf8')).toBe(loads)

  replaceIn(repository, 'src/tools.ts', 'export const add', 'export const')
  await expect(run(dir)).rejects.toThrow('../src/tools.ts cannot be read')
})

test('the command line links several sources, shows differences, and stops at a conflict, in another clone too', async () => {
  const first = tempRepository({
    ...AGENT,
    'api/weather.json': JSON.stringify([weatherTool]),
    'desk/callsheet.yaml': { version: 1 },
  })
  const imported = await cli(['import', 'desk', '--from', 'src/*.ts', '--from', 'api'], {}, first)
  expect(imported.stdout).toContain('Imported 3 tools.')
  writeFiles(first, { 'desk/cases/main.yaml': [RAIN_CASE] })
  commit(first)
  const repository = join(tempDir(), 'clone')
  git(first, 'clone', '-q', '.', repository)
  symlinkSync(join(ROOT, 'node_modules'), join(repository, 'node_modules'), 'junction')
  rmSync(first, { recursive: true })
  const callsheet = (command: string, ...flags: string[]) => cli([command, 'desk', ...flags], {}, repository)
  expect(await callsheet('sync', '--check')).toMatchObject({ code: 0, stdout: 'Same as the source: 3 linked tools.\n' })

  replaceIn(repository, 'src/tools.ts', FORECAST, 'Gets data.')
  const checked = await callsheet('sync', '--check')
  expect(checked).toMatchObject({ code: 1, stdout: expect.stringContaining(`- ${FORECAST}\n+ Gets data.`) })
  expect(git(repository, 'status', '--short')).toBe(' M src/tools.ts\n')

  replaceIn(repository, 'desk/tools/get_outlook.yaml', FORECAST, 'Will it rain tomorrow?')
  expect(await callsheet('run')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Conflict in `get_outlook`'),
  })
  expect(await callsheet('sync')).toMatchObject({
    code: 2,
    stdout: expect.stringMatching(/here: +Will it.*\n +source: Gets data/),
  })
  expect(await callsheet('sync', '--keep', 'here')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('not shipped yet'),
  })
  expect(await callsheet('run')).toMatchObject({ code: 0, stderr: expect.stringContaining('Not shipped yet') })
}, 120_000)

test('a sync follows a renamed and moved tool with its cases and edits, and reports new and removed ones', async () => {
  const { repository, dir } = await linked(['src'])
  replaceIn(dir, 'tools/get_outlook.yaml', 'The name of a city.', 'Such as Paris.')
  replaceIn(repository, 'src/tools.ts', 'get_outlook', 'get_forecast')
  replaceIn(
    repository,
    'src/tools.ts',
    `add = tool(({ a, b }) => String(a + b), {\n  name: 'add',\n  description: 'Adds two numbers.'`,
    `times = tool(({ a, b }) => String(a * b), {\n  name: 'multiply',\n  description: 'A product.'`,
  )
  renameSync(join(repository, 'src/tools.ts'), join(repository, 'src/weather.ts'))
  const sync = (request = {}) => open(dir).sources.sync(request)
  expect(await sync()).toMatchObject({
    newIds: { get_outlook: 'get_forecast' },
    added: [{ shipped: { name: 'multiply' } }],
    removed: ['add'],
    edited: [{ tool: 'get_forecast', here: 'Such as Paris.' }],
  })
  expect(read(dir, 'cases/main.yaml')).toContain('tool: get_forecast')
  await expect(run(dir)).rejects.toThrow('`add` is no longer in ../src/tools.ts')
  await expect(sync({ delete: ['add'], add: ['multipy'] })).rejects.toThrow('Did you mean `multiply`?')
  expect(await sync({ delete: ['add'], add: true })).toMatchObject({ linked: 2, added: [], removed: [] })
  const { outcome, tools } = await run(dir, {})
  expect([outcome, ...Object.keys(tools)]).toEqual(['passed', 'get_forecast', 'multiply'])

  rmSync(join(dir, 'tools/multiply.yaml'))
  expect(await sync()).toMatchObject({ linked: 1, added: [] })
})

test('a tool stays one tool where two links hold its file, or an import keeps both versions', async () => {
  const dir = tempProject({ 'api/weather.json': JSON.stringify([weatherTool]) })
  const importFrom = async (path: string) => {
    const engine = open(dir)
    const found = await engine.imports.read({ kind: 'file', path }, {})
    engine.imports.save(planImport(engine.project, found, { suite: 'x', onClash: 'keep-both' }))
  }
  await importFrom('api/weather.json')
  replaceIn(dir, 'api/weather.json', 'Current weather', 'Weather')
  await importFrom('api/weather.json')
  expect(await open(dir).sources.sync({})).toMatchObject({ linked: 1, removed: [], added: [] })
  expect(read(dir, 'tools/get_weather.yaml')).toContain('Current weather')

  writeFiles(dir, { 'links/all.yaml': { from: 'api' } })
  replaceIn(dir, 'api/weather.json', 'one city', 'a city')
  expect(await open(dir).sources.sync({})).toMatchObject({
    linked: 1,
    removed: [],
    added: [],
    merged: [{ path: ['description'] }],
  })
})

test('a tool imported earlier is offered a link, and a run says that it differs', async () => {
  const { repository, dir } = await linked()
  rmSync(join(dir, 'links'), { recursive: true })
  replaceIn(repository, 'src/tools.ts', FORECAST, 'Gets data.')
  expect((await run(dir)).notices).toEqual([
    expect.stringContaining('`get_outlook` differs from the one in ../src/tools.ts'),
  ])
  expect(await open(dir).sources.sync({ link: true })).toMatchObject({
    linked: 2,
    offers: [],
    conflicts: [{ tool: 'get_outlook', here: FORECAST, source: 'Gets data.' }],
  })
  expect(await open(dir).sources.sync({ keep: 'source' })).toMatchObject({ isInStep: true })
  expect((await run(dir)).outcome).toBe('failed')
})

test('the window follows the files, and an edit of a changed tool builds on the change', async () => {
  const dir = tempProject({ 'api.json': JSON.stringify([weatherTool]) })
  const { ask, heard } = await openAsWindow(dir)
  const found = await ask('import.read', { source: { kind: 'file', path: 'api.json' }, options: {} })
  await ask('project.save', { edits: planImport(await ask('project.read'), found, { suite: 'x' }).edits })
  const shown = () => heard.findLast((event) => event.type === 'project').project
  replaceIn(dir, 'api.json', 'Current weather', 'Weather')
  await expect.poll(() => toolState(shown(), 'get_weather'), { timeout: 20_000 }).toBe('changed')
  expect(read(dir, 'tools/get_weather.yaml')).toContain('Current weather')
  const edit = toolEdit(shown(), 'get_weather', { ...shown().tools.get_weather, description: 'Weather, now.' })
  expect(await ask('project.save', { edits: [edit] })).toMatchObject({ clashes: [] })
  expect(toolState(shown(), 'get_weather')).toBe('edited')

  rmSync(join(dir, 'api.json'))
  writeFiles(dir, { 'cases/main.yaml': [{ id: 'hi', input: 'Hi', expect: { calls: [] } }] })
  expect((await run(dir)).notices).toContainEqual(expect.stringContaining('api.json was not found'))
})

test('a server is read by a sync and by a run that calls it, with its instructions', async () => {
  const server = `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import { appendFileSync } from 'node:fs'
appendFileSync('starts.log', 'x')
const server = new McpServer({ name: 'desk', version: '1' }, { instructions: 'Be brief.' })
server.registerTool('get_outlook', { description: '${FORECAST}' }, () => ({ content: [{ type: 'text', text: 'Rain' }] }))
await server.connect(new StdioServerTransport())`
  const dir = tempRepository({ 'callsheet.yaml': { version: 1 }, 'server.mjs': server, 'cases/main.yaml': [RAIN_CASE] })
  const engine = open(dir)
  const found = await engine.imports.read(
    { kind: 'mcp', server: { command: process.execPath, args: ['server.mjs'] } },
    {},
  )
  engine.imports.save(planImport(engine.project, found, { suite: 'x' }))
  expect((await run(dir, {})).outcome).toBe('passed')
  replaceIn(dir, 'server.mjs', FORECAST, 'Gets data.')
  replaceIn(dir, 'server.mjs', 'Be brief.', 'Be exact.')
  expect((await run(dir)).outcome).toBe('passed')
  expect(read(dir, 'starts.log')).toBe('xx')
  expect((await run(dir, {})).outcome).toBe('failed')
  expect((await open(dir).sources.sync({})).merged.map(({ source }) => source)).toEqual(['Gets data.', 'Be exact.'])
  expect(read(dir, 'callsheet.yaml')).toContain('Be exact.')

  const twins = ['a', 'b'].map((flag) => ({
    kind: 'mcp',
    server: { command: process.execPath, args: ['server.mjs', flag] },
  }))
  const { read: both } = await open(dir).imports.readAll(twins, {})
  expect(new Set(both.map((each) => each.found.tools.get_outlook.mcp.server)).size).toBe(2)
})

test('a variant of freshly linked code gets a verdict, since no trial writes', async () => {
  const { dir } = await linked()
  const cities = ['Paris', 'Rome', 'Oslo', 'Lima', 'Kyiv', 'Bern', 'Riga', 'Baku']
  writeFiles(dir, {
    'cases/main.yaml': cities.map((city) => ({ ...RAIN_CASE, id: city, input: `Will it rain tomorrow in ${city}?` })),
    'variants/vague.yaml': { tools: { get_outlook: { description: 'Gets data.' } } },
  })
  const control = { signal: new AbortController().signal }
  const compare = () => open(dir).runs.compare({ variants: ['vague'] }, control)
  const result = await compare()
  expect(result.comparison().comparisons[0].verdict).toBe('worse')
  expect(await result.report('markdown')).toContain('Judged on the first turn only: 8 cases')
  const { report } = await open(dir).coach.ablate({ tool: 'get_outlook' }, control)
  expect(report).not.toHaveProperty('wroteWithoutReset')

  replaceIn(dir, 'tools/get_outlook.yaml', 'code:', 'effects: write\ncode:')
  expect((await compare()).comparison().comparisons[0].wroteWithoutReset).toEqual(['get_outlook'])
}, 120_000)

test.skipIf(lacksPython())(
  'links the factory of a Python package, whose cases follow a renamed parameter',
  async () => {
    const repository = tempRepository({
      'shop/__init__.py': '',
      'shop/sky.py': 'SKY = "下雨"\n',
      'shop/tools.py': `from langchain_core.tools import tool
from .sky import SKY

def make_tools():
    @tool
    def get_outlook(city: str) -> str:
        """${FORECAST}"""
        return SKY + city
    return [get_outlook]
`,
    })
    const { files, projectDir: dir } = await scanRepository(repository)
    await linkRepository({ dir: repository, files: files.map(({ path }) => path), projectDir: dir, python: PYTHON })
    const calls = [{ tool: 'get_outlook', args: { city: 'Paris' }, result: '下雨Paris' }]
    writeFiles(dir, { 'cases/main.yaml': [{ ...RAIN_CASE, expect: { calls } }] })
    replaceIn(repository, 'shop/tools.py', '(city:', '(town:')
    replaceIn(repository, 'shop/tools.py', '+ city', '+ town')
    expect(await open(dir).sources.sync({})).toMatchObject({ linked: 1, isInStep: true })
    expect(read(dir, 'cases/main.yaml')).toContain('town: Paris')
    expect((await run(dir, {})).outcome).toBe('passed')
  },
  120_000,
)

test('compares the working tree with a git ref, and leaves the checkout as it was', async () => {
  const { repository, dir } = await linked(['src'])
  const cities = ['Paris', 'Rome', 'Oslo', 'Lima', 'Kyiv', 'Bern', 'Riga', 'Baku']
  writeFiles(dir, {
    'cases/main.yaml': cities.map((city) => ({ ...RAIN_CASE, id: city, input: `Will it rain tomorrow in ${city}?` })),
  })
  const compare = async (against: string) => {
    const result = await open(dir).runs.compare({ against }, { signal: new AbortController().signal })
    return { ...result.comparison().comparisons[0], outcome: result.outcome, markdown: await result.report('markdown') }
  }
  git(repository, 'tag', 'no-project')
  commit(repository)
  replaceIn(repository, 'src/tools.ts', FORECAST, 'Gets data.')
  const state = () => [
    git(repository, 'status', '--short'),
    readFileSync(join(repository, '.git/index')),
    git(repository, 'worktree', 'list'),
  ]
  const before = state()
  const worse = await compare('main')
  expect(worse).toMatchObject({ verdict: 'worse', baseRate: 1, rate: 0, outcome: 'failed' })
  expect(worse.markdown).toMatch(/working-tree\*\* is worse[^]*get\\?_outlook description \| Forecast.*\| Gets data/)
  expect(worse.markdown).toContain('Judged on the first turn only: 8 cases')
  expect(state()).toEqual(before)
  expect(await compare('no-project')).toMatchObject({ verdict: 'worse' })
  await expect(compare('nowhere')).rejects.toThrow('git knows no commit `nowhere`')

  // Renaming a tool and its parameter changes no verdict by itself.
  replaceIn(repository, 'src/tools.ts', 'Gets data.', FORECAST)
  replaceIn(dir, 'cases/main.yaml', 'tool: get_outlook', 'tool: get_outlook\n        args: { city: { $any: true } }')
  replaceIn(repository, 'src/tools.ts', 'get_outlook', 'get_forecast')
  replaceIn(repository, 'src/tools.ts', '{ city', '{ town')
  await open(dir).sources.sync({})
  expect(await compare('main')).toMatchObject({ baseRate: 1, rate: 1 })

  // A tool that the ref lacks is not offered there.
  git(repository, 'checkout', '-qb', 'bare')
  const module = read(repository, 'src/tools.ts')
  replaceIn(
    repository,
    'src/tools.ts',
    module.slice(module.indexOf('export const forecast'), module.indexOf('export const add')),
    '',
  )
  commit(repository)
  writeFiles(repository, { 'src/tools.ts': module })
  expect(await compare('bare')).toMatchObject({ verdict: 'better', markdown: expect.stringContaining('is new') })
}, 120_000)
