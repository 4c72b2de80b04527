import { expect, test } from 'vitest'
import { applyEdits } from '#shared/format/edits'
import { withValueAt } from '#shared/json'
import { settleConflict } from '#shared/sources/decisions'
import { fieldName, linkedFields } from '#shared/sources/fields'
import { planSync } from '#shared/sources/sync'
import { signsOfTools, toolSourcesIn } from '#shared/sources/tool-files'

const base = {
  name: 'find',
  description: 'Finds a book in the library.',
  parameters: {
    type: 'object',
    properties: { title: { type: 'string', description: 'Its title.' }, year: { type: 'integer' } },
    required: ['title'],
  },
}
const TITLE = ['parameters', 'properties', 'title']
const changed = (...changes) => changes.reduce((tool, [path, value]) => withValueAt(tool, path, value), base)
const readingsOf = (tools) => ({
  'api.json': { tools: tools.map((shipped) => ({ file: 'api.json', shipped })), failures: [] },
})
const statesOf = (project) => linkedFields(project).map(({ state, path }) => `${state}: ${fieldName(path)}`)

function sync(here, ...source) {
  const links = { api: { from: 'api.json', tools: { find: { file: 'api.json', shipped: base } } } }
  const written = {
    settings: { version: 1 },
    tools: { find: here },
    suites: {},
    variants: {},
    links,
    sources: {},
    problems: [],
  }
  return planSync(written, readingsOf(source)).project
}

test('each field takes the side that changed it', () => {
  const fixtures = [{ result: 1 }]
  const here = changed(
    [[...TITLE, 'description'], '书名。'],
    [
      ['parameters', 'required'],
      ['title', 'year'],
    ],
    [['fixtures'], fixtures],
  )
  const source = changed(
    [['description'], 'Gets data.'],
    [[...TITLE, 'minLength'], 1],
    [['parameters', 'required'], []],
  )
  const project = sync(here, source)
  expect(project.tools.find).toEqual({
    name: 'find',
    description: 'Gets data.',
    parameters: {
      type: 'object',
      properties: { title: { type: 'string', description: '书名。', minLength: 1 }, year: { type: 'integer' } },
      required: ['year'],
    },
    fixtures,
  })
  expect(statesOf(project)).toEqual([
    'changed: description',
    'changed: minLength of `title`',
    'changed: required of the parameters',
    'edited: description of `title`',
    'edited: required of the parameters',
  ])
  expect(planSync(project, readingsOf([source])).edits).toEqual([])
})

test('the same change on both sides is in step, and the source’s order of parameters holds', () => {
  const { title, year } = base.parameters.properties
  const project = sync(
    changed([['description'], 'New.']),
    changed([['description'], 'New.'], [['parameters', 'properties'], { year, title }]),
  )
  expect(statesOf(project)).toEqual([])
  expect(Object.keys(project.tools.find.parameters.properties)).toEqual(['year', 'title'])
})

test.each([
  ['two wordings', [['description'], 'Mine.'], [['description'], 'Theirs.'], 'description'],
  ['a wording that the source removed', [['description'], 'Mine.'], [['description'], undefined], 'description'],
  [
    'two new descriptions',
    [['parameters', 'properties', 'year', 'description'], 'A'],
    [['parameters', 'properties', 'year', 'description'], 'B'],
    'description of `year`',
  ],
  [
    'an edited parameter that the source removed',
    [[...TITLE, 'description'], 'Mine.'],
    [TITLE, undefined],
    'parameter `title`',
  ],
])('%s stay a conflict until a side is chosen', (_, mine, theirs, name) => {
  const [here, source] = [changed(mine), changed(theirs)]
  const again = (project) => planSync(project, readingsOf([source])).project
  const project = again(sync(here, source))
  expect(project.tools.find).toEqual(here)
  expect(statesOf(project)).toEqual([`conflict: ${name}`])
  const settled = (side) =>
    again(applyEdits(project, settleConflict(project, project.sourceChanges.conflicts[0], side)))
  expect(statesOf(settled('source'))).toEqual([])
  expect(settled('here').tools.find).toEqual(here)
  expect(statesOf(settled('here'))).toEqual([`edited: ${name}`])
})

test('a renamed parameter keeps the wording and the fixtures that it has here', () => {
  const { title, year } = base.parameters.properties
  const here = changed([[...TITLE, 'description'], '书名。'], [['fixtures'], [{ when: { title: 'Emma' }, result: 1 }]])
  const renamed = (name) =>
    changed([['parameters', 'properties'], { name, year }], [['parameters', 'required'], ['name']])
  const project = sync(here, renamed(title))
  expect(project.tools.find).toEqual({
    ...renamed({ ...title, description: '书名。' }),
    fixtures: [{ when: { name: 'Emma' }, result: 1 }],
  })
  expect(statesOf(project)).toEqual(['changed: name of `name`', 'edited: description of `name`'])
  expect(statesOf(sync(here, renamed({ ...title, description: 'Theirs.' })))).toContain(
    'conflict: description of `name`',
  )
})

test('a tool is found again by its text or its parameters, but not taken for another with the same ones', () => {
  const nameAfter = (source) => sync(base, source).tools.find.name
  expect(nameAfter(changed([['name'], 'lookup'], [['parameters'], undefined]))).toBe('lookup')
  expect(nameAfter(changed([['name'], 'find_book'], [['description'], 'Finds one book in the whole library.']))).toBe(
    'find_book',
  )
  const other = sync(base, changed([['name'], 'burn'], [['description'], 'Destroys a book for good.']))
  expect(other.sourceChanges).toMatchObject({ removed: ['find'], added: [{ shipped: { name: 'burn' } }] })
})

test.each([
  ['a.ts', `import { tool } from 'ai'\nexport const t = { weather: tool({}) }`, 'AI SDK', ['weather']],
  ['a.js', `import { tool } from '@openai/agents'\nconst sum = tool({})`, 'OpenAI Agents', ['sum']],
  [
    'a.ts',
    `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'\ns.registerTool(\n'get-x', {})`,
    'MCP server',
    ['get-x'],
  ],
  [
    'a.py',
    `from .server import mcp\n@mcp.tool()\nasync def 查询(): ...\n@mcp.tool\ndef ping(): ...`,
    'FastMCP',
    ['查询', 'ping'],
  ],
  ['a.py', `from pydantic_ai import Agent\n@agent.tool_plain\ndef roll(): ...`, 'Pydantic AI', ['roll']],
  ['a.py', `from langchain_core.tools import BaseTool\nclass Search(BaseTool): ...`, 'LangChain', ['Search']],
  ['a.py', `async def search(q): ...\nTOOLS: List[Callable] = [search]`, 'LangChain', []],
  ['a.py', `from mcp.server import Server\n@app.list_tools()\nasync def listed(): ...`, 'MCP server', []],
  ['a.ts', `import { generateText } from 'ai'\nawait generateText({ tools })`, undefined, undefined],
  ['a.py', `from langchain_openai import ChatOpenAI\nmodel = ChatOpenAI()`, undefined, undefined],
])('the text of %s shows its tools: %s', (path, text, framework, names) => {
  expect(signsOfTools(path, text)).toEqual(framework && { framework, names })
})

test.each([
  ['a.ts', `export const draft = ({ session }: Props) =>\n  tool({})`, ['a.ts#draft']],
  [
    'a.ts',
    `export const one = tool({})\nexport async function makeTools() {\n  return [tool({})]\n}`,
    ['a.ts', 'a.ts#makeTools'],
  ],
  ['a.ts', `export const makeTools: () => Tool[] = () => [tool({})]`, ['a.ts#makeTools']],
  ['a.ts', `function makeTools() {\n  return [tool({})]\n}\nexport { makeTools }`, ['a.ts#makeTools']],
  ['a.ts', `function makeTools() {\n  return [tool({})]\n}`, ['a.ts']],
  ['a.ts', `export const makeTools = () => [tool({})]\nexport const tools = makeTools()`, ['a.ts']],
  ['a.ts', `export async function POST(request) {\n  return streamText({ tools: { a: tool({}) } })\n}`, ['a.ts']],
  ['a.py', `def make_tools():\r\n    @tool\r\n    def ping(): ...\r\n    return [ping]`, ['a.py#make_tools']],
])('a function that only makes tools is offered in %s: %s', (path, text, paths) => {
  const imports = path === 'a.py' ? 'from langchain_core.tools import tool' : `import {\n  tool,\n} from 'ai'`
  expect(toolSourcesIn(path, `${imports}\n${text}`).map((source) => source.path)).toEqual(paths)
})
