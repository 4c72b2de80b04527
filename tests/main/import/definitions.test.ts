import { describe, expect, test } from 'vitest'
import { stringify } from 'yaml'
import { readDocument } from '#main/import/detect'
import { tempProject } from '../../support/project'
import { importInto, jsonLines } from './support'

const name = 'get_weather'
const description = '查询天气. Not for `forecasts`.\n'
const parameters = {
  required: ['city'],
  type: 'object',
  properties: { unit: { enum: ['c', 'f'], default: 'c' }, city: { type: 'string', 'x-order': 1 } },
}
const flat = { name, description, parameters }
const chat = { type: 'function', function: flat }
const mcp = { name, description, inputSchema: parameters }

describe('each provider’s shape gives the definition as written', () => {
  test.each([
    ['openai', [chat]],
    ['openai', chat],
    ['openai', { functions: [flat] }],
    ['openai-responses', [{ type: 'function', ...flat }]],
    ['anthropic', [{ name, description, input_schema: parameters, cache_control: { type: 'ephemeral' } }]],
    ['gemini', { tools: [{ functionDeclarations: [{ name, description, parametersJsonSchema: parameters }] }] }],
    ['gemini', [{ function_declarations: [flat] }]],
    ['mcp', { tools: [mcp] }],
    ['mcp', { jsonrpc: '2.0', id: 1, result: { tools: [mcp] } }],
  ])('%s %#', async (format, document) => {
    const { found, project } = await importInto(tempProject(), { kind: 'text', text: JSON.stringify(document) })
    expect(found).toMatchObject({ format, bad: [], cases: [] })
    expect(JSON.stringify(project.tools)).toBe(JSON.stringify({ [name]: flat }))
  })

  test.each([
    ['YAML', stringify([chat])],
    ['JSON Lines', jsonLines(chat, chat)],
    ['a code fence', `\`\`\`json\r\n${JSON.stringify([chat], null, 2)}\r\n\`\`\`\r\n`],
  ])('in %s', (_, text) => expect(readDocument(text).tools).toEqual({ [name]: flat }))
})

test('Gemini’s own schema becomes JSON Schema', () => {
  const properties = {
    tags: { type: 'ARRAY', items: { type: 'STRING' }, maxItems: '3' },
    type: { type: 'STRING', enum: ['A'], nullable: true },
  }
  const { tools, format } = readDocument(JSON.stringify([{ name, parameters: { type: 'OBJECT', properties } }]))
  expect(format).toBe('gemini')
  expect(tools[name]!.parameters).toEqual({
    type: 'object',
    properties: {
      tags: { type: 'array', items: { type: 'string' }, maxItems: 3 },
      type: { type: ['string', 'null'], enum: ['A', null] },
    },
  })
})

test('a bad item is reported, and the rest come in', () => {
  const found = readDocument(JSON.stringify([{ type: 'web_search' }, chat, { name: 'a', parameters: 'x' }, 7]))
  expect(Object.keys(found.tools)).toEqual([name])
  expect(found.bad).toEqual([
    { where: 'item 1', message: expect.stringContaining('Only function tools') },
    { where: 'item 3', message: expect.stringContaining('must be a JSON Schema object') },
    { where: 'item 4', message: expect.stringContaining('has no name') },
  ])
})

test('a broken schema and a name that providers refuse come in with a warning', () => {
  const { notes } = readDocument(JSON.stringify([{ name: 'a b', parameters: { properties: { n: { minimum: '1' } } } }]))
  expect(notes.join('\n')).toMatch(/`minimum` must be a number[^]*"a b" is kept as written/)
})

test('names that are paths, reserved or inherited stay text, in files that every disk can hold', async () => {
  const names = ['../../evil', '__proto__', 'CON', 'Tool', 'tool', '天'.repeat(200)]
  const text = JSON.stringify(names.map((each) => ({ name: each, description })))
  const { project } = await importInto(tempProject(), { kind: 'text', text })
  expect(Object.entries(project.tools).map(([id, tool]) => [id, tool.name])).toEqual([
    ['Tool', 'Tool'],
    ['_.._evil', '../../evil'],
    ['_CON', 'CON'],
    ['__proto__', '__proto__'],
    ['tool-2', 'tool'],
    ['天'.repeat(64), '天'.repeat(200)],
  ])
})

test.each([
  ['[\n  {"name": "a"},\n]', 'Line 3: This is not valid JSON at `]`: no comma may follow the last item.'],
  ['// tools\n[\n{"name": "a"}\n]', /^Line 1: .*JSON has no comments/],
  ["{\n'name': 'a'\n}", /^Line 2: .*straight double quotes/],
  ['{\n"strict": True\n}', /^Line 2: .*true, false and null/],
  ['{\n"a": 1，\n"b": 2\n}', /^Line 2: .*full-width/],
  ['{\n"a": 1\n"b": 2\n}', /^Line 3: .*comma expected/],
  ['{\n"name": "a"\n', /ends too early/],
  [' \n', /text is empty/],
  ['[]', /list is empty/],
  ['{"mcpServers": {"a": {"command": "a"}}}', /lists MCP servers/],
  [`[${'['.repeat(100)}${']'.repeat(100)}]`, /limit of 64 levels/],
])('%j is refused with its cause', (text, message) => {
  expect(() => readDocument(text, { name: 'tools.json' })).toThrow(message)
})

test('pasted code is not run', () => {
  expect(() => readDocument("import { tool } from '@langchain/core/tools'\n")).toThrow(/looks like code/)
})

test('more tools than the limit are refused', () => {
  const text = JSON.stringify(Array.from({ length: 5001 }, (_, index) => ({ name: `t${index}`, description })))
  expect(() => readDocument(text)).toThrow('over the limit of 5,000 tools')
})
