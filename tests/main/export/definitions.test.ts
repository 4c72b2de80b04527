import fc from 'fast-check'
import { toStrictJsonSchema } from 'openai/lib/transform'
import { describe, expect, test } from 'vitest'
import { buildExport } from '#main/export/export'
import { strictNotes, toStrict } from '#main/export/strict'
import { readSource } from '#main/import/read'
import { definitionOf } from '#shared/format/tool'
import { openWorkspace } from '../../support/engine'
import { lacksPython, PYTHON } from '../../support/needs'
import { tempProject, weatherTool } from '../../support/project'
import { awkwardText, parameters } from './support/arbitraries'
import { differences, exportProject, toolFiles } from './support/exported'

describe('export, then import', { timeout: 300_000 }, () => {
  const drawn = fc.sample(fc.record({ description: awkwardText, parameters }), { seed: 7, numRuns: 30 })
  const tools = { get_weather: weatherTool, ...Object.fromEntries(drawn.map((tool, index) => [`tool_${index}`, tool])) }
  const dir = tempProject(toolFiles(tools))
  const byName = (all: object) =>
    Object.fromEntries(Object.entries(all).map(([id, tool]) => [tool.name ?? id, definitionOf(id, tool)]))
  const ENTRIES = {
    openai: 'tools.openai.json',
    anthropic: 'tools.anthropic.json',
    mcp: 'tools.mcp.json',
    ts: 'index.ts',
    'ts-class': 'index.ts',
    python: '__init__.py',
  }

  for (const [format, entry] of Object.entries(ENTRIES)) {
    test.skipIf(format === 'python' && lacksPython())(`returns the same definitions from ${format}`, async () => {
      const { out } = await exportProject(dir, { format })
      const found = await readSource(
        openWorkspace(tempProject()),
        { kind: 'file', path: `${out}/${entry}` },
        { python: PYTHON },
      )
      expect(found.bad).toEqual([])
      expect(differences(byName(tools), byName(found.tools))).toEqual([])
    })
  }
})

describe('strict mode', () => {
  const exportStrict = (schema: object) =>
    buildExport(openWorkspace(tempProject({ 'tools/a.yaml': { parameters: schema } })), {
      format: 'openai',
      strict: true,
    })

  test('closes objects, lets what was optional be null, and lists each change', () => {
    const { files, tools } = exportStrict(weatherTool.parameters)
    expect(JSON.parse(files[0]!.text)[0].function.strict).toBe(true)
    expect(tools[0]!.changes).toEqual([
      { path: ['properties', 'unit', 'type'], tested: 'string', exported: ['string', 'null'] },
      {
        path: ['properties', 'unit', 'enum'],
        tested: ['celsius', 'fahrenheit'],
        exported: ['celsius', 'fahrenheit', null],
      },
      { path: ['required'], tested: ['city'], exported: ['city', 'unit'] },
      { path: ['additionalProperties'], exported: false },
    ])
  })

  test('gives schemas that OpenAI’s SDK takes as they are, unless a note says why not', () => {
    const property = fc.property(parameters, (schema) => {
      fc.pre(strictNotes(schema).length === 0)
      const strict = JSON.parse(JSON.stringify(toStrict(schema)))
      expect(toStrictJsonSchema(structuredClone(strict))).toEqual(strict)
    })
    fc.assert(property, { seed: 5, numRuns: 300 })
  })

  test('says what it cannot mend', () => {
    expect(
      exportStrict({ type: 'object', properties: { tags: { type: 'array' }, data: { type: 'object' } } }).tools[0]!
        .notes,
    ).toEqual([
      'Strict mode needs `items` at `properties.tags`.',
      'Strict mode has no free-form objects, so `properties.data` can only be empty.',
    ])
  })
})

test('Anthropic and MCP get the root type that they demand, as a listed change', () => {
  const workspace = openWorkspace(tempProject({ 'tools/a.yaml': { parameters: { properties: {} } } }))
  expect(buildExport(workspace, { format: 'mcp' }).tools[0]!.changes).toEqual([{ path: ['type'], exported: 'object' }])
  expect(buildExport(workspace, { format: 'openai' }).tools[0]!.changes).toEqual([])
})
