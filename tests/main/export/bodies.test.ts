import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeEach, describe, expect, test, vi } from 'vitest'
import { mapValues } from '#shared/json'
import { EVERYTHING_OVER_STDIO, startEverything } from '../../support/mcp'
import { lacksPython } from '../../support/needs'
import { read, tempProject } from '../../support/project'
import { startServer } from '../../support/server'
import { differences, exportProject, outcomesInCallsheet, toolFiles, typeErrors, type Call } from './support/exported'
import { httpVectors, LOCAL_VECTORS, SECRET, startService } from './support/vectors'

vi.setConfig({ testTimeout: 300_000 })

describe('the vectors for fixtures, schemas and HTTP', async () => {
  const service = await startService()
  const vectors = { ...LOCAL_VECTORS, ...httpVectors(service.url) }
  const dir = tempProject(toolFiles(mapValues(vectors, ({ tool }) => tool)))
  const calls = Object.entries(vectors).flatMap(([id, vector]) => vector.calls.map(([args]): Call => [id, args]))
  const expected = Object.values(vectors).flatMap((vector) => vector.calls.map(([, outcome]) => outcome))
  vi.stubEnv('TEST_KEY', SECRET).stubEnv('TEST_BASE', service.url)

  beforeEach(service.forget)
  afterAll(() => (service.close(), service.elsewhere.close()))

  function expectMet(outcomes: unknown[]) {
    expect(differences(expected, outcomes, (index) => calls[index])).toEqual([])
    expect(service.elsewhere.requests).toEqual([])
  }

  test('hold in Callsheet', async () => expectMet(await outcomesInCallsheet(dir, calls)))

  test('hold in the TypeScript, which has no secret in it', async () => {
    const { drive, out, home, packages } = await exportProject(dir, { format: 'ts' })
    expectMet((await drive({ calls })).outcomes)
    expect(read(out, 'header.ts')).not.toContain(SECRET)
    // The engine's own source, without what these tools have no use for.
    expect(read(out, 'support/shared/matchers/match.ts')).toContain('export function diffValue(')
    expect(read(out, 'support/shared/text.ts')).not.toContain('suggest')
    expect(existsSync(join(out, 'support/shared/judge'))).toBe(false)
    expect(packages).toEqual(['@cfworker/json-schema', '@langchain/core', 'zod@4'])
    expect(await typeErrors(home)).toBe('')
  })

  test.skipIf(lacksPython())('hold in the Python', async () => {
    const { drive } = await exportProject(dir, { format: 'python' })
    expectMet((await drive({ calls })).outcomes)
  })
})

describe('code and MCP bodies, under a variant that renames an argument', () => {
  const parameters = {
    type: 'object',
    properties: { city: { type: 'string' }, days: { type: 'integer', default: 2 } },
    required: ['city'],
  }

  const dir = tempProject({
    'callsheet.yaml': { version: 1, mcpServers: { demo: EVERYTHING_OVER_STDIO } },
    'tools/forecast.yaml': { parameters, code: './forecast.ts' },
    'tools/forecast.ts': `import { shout } from '../lib/text'
      import type { Sky } from '../lib/types.ts'
      export default async ({ city, days }: Args) => {
        if (city === 'Atlantis') throw new Error('It sank.')
        return [{ type: 'clear' satisfies Sky, city: shout(city), days: days + 0 }]
      }`,
    'lib/text/index.ts': 'export const shout = (text: string) => text.toUpperCase()',
    'lib/types.ts': "export type Sky = 'clear'",
    'tools/legacy.yaml': { code: '../lib/kit.mjs#tools.legacy' },
    'tools/made.yaml': { code: '../lib/kit.mjs#Made' },
    'tools/slow.yaml': { code: '../lib/kit.mjs#slow', timeoutMs: 20 },
    'lib/kit.mjs': `import { DynamicTool } from '@langchain/core/tools'
      export const tools = [new DynamicTool({ name: 'legacy', description: '', func: async (text) => \`got \${text}\` })]
      export class Made extends DynamicTool { constructor() { super({ name: 'made', description: '', func: async () => 'new' }) } }
      export const slow = () => new Promise(() => {})`,
    'tools/say.yaml': { mcp: { server: 'demo', tool: 'echo' }, timeoutMs: 60_000 },
    'tools/table.yaml': { parameters, fixtures: [{ when: { city: 'Oslo', days: 2 }, result: 'cold' }] },
    'variants/place.yaml': {
      tools: { forecast: { name: 'outlook', renameArgs: { city: 'place' } }, table: { renameArgs: { city: 'place' } } },
    },
  })

  test('run in the TypeScript, with the files that they import', async () => {
    const { drive, home, packages } = await exportProject(dir, { format: 'ts', variant: 'place' })
    const { outcomes, sent } = await drive({
      send: true,
      calls: [
        ['forecast', { place: 'Oslo', city: 'Rome' }],
        ['forecast', { place: 'Atlantis' }],
        ['forecast', { city: 'Oslo' }],
        ['legacy', { input: 'text' }],
        ['made', {}],
        ['slow', {}],
        ['made', { input: 'x', id: 2 ** 53 }],
        ['say', { message: 'hi' }],
        ['say', {}],
      ],
    })
    expect(outcomes).toEqual([
      { result: '[{"type":"clear","city":"OSLO","days":2}]' },
      { error: 'It sank.' },
      'refused',
      { result: 'got text' },
      { result: 'new' },
      { error: 'The tool did not finish within 20 ms.' },
      'refused',
      { result: 'Echo: hi' },
      { error: expect.stringContaining('message') },
    ])
    expect(sent.forecast.function).toMatchObject({ name: 'outlook', parameters: { required: ['place'] } })
    expect(packages).toEqual([
      '@cfworker/json-schema',
      '@langchain/core',
      '@modelcontextprotocol/client',
      '@types/cross-spawn',
      '@types/node',
      'cross-spawn',
      'zod@4',
    ])
    expect(await typeErrors(home)).toBe('')
  })

  test.skipIf(lacksPython())('become typed functions to fill in, in the Python', async () => {
    const { drive, out, tools } = await exportProject(dir, { format: 'python', variant: 'place' })
    const { outcomes } = await drive({
      calls: [
        ['forecast', { place: 'Oslo' }],
        ['forecast', {}],
        ['table', { place: 'Oslo' }],
      ],
    })
    expect(outcomes).toEqual([{ unwritten: 'Port tools/forecast.ts to Python.' }, 'refused', { result: 'cold' }])
    expect(read(out, 'forecast.py')).toContain('class Args(Arguments):\n    place: str\n    days: int = 2\n')
    expect(tools[0]!.notes).toEqual([expect.stringContaining('Fill in `handle`')])
  })
})

test('an MCP session that expired is opened again', async () => {
  const everything = await startEverything()
  const forgetful = await startServer(() => (everything.forgetSessions(), 'forgotten'))
  const dir = tempProject({
    'callsheet.yaml': { version: 1, mcpServers: { demo: { url: everything.url } } },
    'tools/say.yaml': { mcp: { server: 'demo', tool: 'echo' }, timeoutMs: 60_000 },
    'tools/forget.yaml': { http: { url: forgetful.url } },
  })
  const { drive } = await exportProject(dir, { format: 'ts' })
  const say: Call = ['say', { message: 'hi' }]
  expect((await drive({ calls: [say, ['forget', {}], say] })).outcomes).toEqual(
    ['Echo: hi', 'forgotten', 'Echo: hi'].map((result) => ({ result })),
  )
})

describe.each([
  [
    'ts',
    'body.ts#leak',
    `export function leak({ fails }: { fails?: boolean }) {
    const text = \`postgres created_at \${process.env.DATABASE_URL}\`
    if (fails) throw new Error(\`\${text} \${process.env.DB_PASS}\`)
    return text
  }`,
  ],
  [
    'python',
    'body.py#leak',
    `from .words import WORDS
import os
def leak(fails: bool = False):
    text = WORDS + os.environ["DATABASE_URL"]
    if fails: raise ValueError(text + " " + os.environ["DB_PASS"])
    return text`,
  ],
] as const)('a code body in %s', (format, code, source) => {
  test.skipIf(format === 'python' && lacksPython())(
    'loses the secrets in its error and its result, and no ordinary word',
    async () => {
      const dir = tempProject({
        'tools/leak.yaml': {
          code: `./${code}`,
          parameters: { type: 'object', properties: { fails: { type: 'boolean' } } },
        },
        [`tools/${code.split('#')[0]}`]: source,
        'tools/words.py': 'WORDS = "postgres created_at "',
      })
      const { drive } = await exportProject(dir, { format })
      rmSync(join(dir, 'tools'), { recursive: true })
      const env = {
        DATABASE_URL: 'postgres://app:hunter22@db/shop',
        DB_PASS: 'hunter22',
        POSTGRES_PASSWORD: 'postgres',
        SORT_KEY: 'created_at',
      }
      const { outcomes } = await drive({
        calls: [
          ['leak', {}],
          ['leak', { fails: true }],
          ['leak', { fails: 'true' }],
        ],
        env,
      })
      expect(outcomes).toEqual([
        { result: 'postgres created_at [DATABASE_URL]' },
        { error: expect.stringMatching(/^postgres created_at \[DATABASE_URL\] \[\w+\]$/) },
        'refused',
      ])
    },
  )
})
