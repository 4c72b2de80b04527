import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { cli, ROOT } from '../../support/cli'
import { runProject } from '../../support/engine'
import { read, tempDir, tempProject, weatherTool, writeFiles } from '../../support/project'

const FLAWED = `# Kept.
description: Books a table.
parameters:
  type: object
  properties:
    seats: { type: int, description: How many guests }
    sort:
      type: string
      description: "One of: asc, desc"
`

test.each(readdirSync(join(ROOT, 'examples')))('the example %s has no error', async (example) => {
  // These are the YAML library's switches for debugging, and may mean something else to the user.
  const env = { LOG_TOKENS: '1', LOG_STREAM: '1' }
  const { code, json } = await cli(['lint', join(ROOT, 'examples', example), '--json'], env)
  expect([code, json().summary.errors]).toEqual([0, 0])
})

test('findings and mistakes come with file and line, and an error exits with 1', async () => {
  const dir = tempProject({
    'tools/book.yaml': FLAWED,
    'tools/get_weather.yaml': weatherTool,
    'variants/v.yaml': 'tools:\n  get_weather:\n    parameters:\n      properties:\n        city: { type: text }\n',
    'tools/typo.yaml': 'name: typo\ndescripton: x\n',
    'cases/main.yaml': `- { id: first, input: Hi }\n- id: second\n  input: Hi\n  expect:\n    calls:\n      - tool: get_weather\n        args: { city: [5] }\n`,
  })
  const { code, json } = await cli(['lint', dir, '--json'])
  expect(code).toBe(1)
  expect(json().findings.filter(({ severity }) => severity === 'error')).toMatchObject([
    { file: 'cases/main.yaml', line: 7, rule: 'unmeetable-expectation', case: 'second' },
    {
      file: 'tools/book.yaml',
      line: 6,
      rule: 'broken-schema',
      path: '/parameters/properties/seats/type',
      fix: 'Write `integer`',
    },
    { file: 'tools/typo.yaml', line: 2, rule: 'file' },
    { file: 'variants/v.yaml', line: 5, message: expect.stringContaining('not a JSON Schema type') },
  ])
  const { stdout } = await cli(['lint', dir, '--no-hints'])
  expect(stdout).toContain('tools/book.yaml:6: error: "int" is not a JSON Schema type.')
  expect(stdout).not.toContain('hint')
})

test('--fix mends the files and keeps their comments', async () => {
  const dir = tempProject({ 'tools/book.yaml': FLAWED })
  const { code, stderr } = await cli(['lint', dir, '--fix'])
  expect([code, stderr]).toEqual([0, 'Applied 2 fixes to 1 tool.\n'])
  expect(read(dir, 'tools/book.yaml')).toMatch(/^# Kept\.\n[^]*type: integer[^]*enum:[^]*asc/)
})

test('tokens are counted only when asked for, and are called an estimate', async () => {
  const dir = tempProject({ 'tools/a.yaml': weatherTool, 'tools/b.yaml': { name: 'b' } })
  const { tokens } = (await cli(['lint', dir, '--tokens', '--json'])).json()
  expect(tokens).toMatchObject({ estimate: true, total: tokens.tools.a + tokens.tools.b })
  expect(tokens.tools.a).toBeGreaterThan(2 * tokens.tools.b)
  expect((await cli(['lint', dir, '--json'])).json().tokens).toBeUndefined()
})

test('it loads neither LangChain nor the tokenizer', async () => {
  const coverage = tempDir()
  await cli(['lint', join(ROOT, 'examples/weather-calculator')], { NODE_V8_COVERAGE: coverage })
  const scripts = JSON.parse(read(coverage, readdirSync(coverage)[0])).result.filter(({ url }) =>
    url.includes('/out/main/'),
  )
  const code = scripts.map(({ url }) => read(ROOT, url.slice(url.indexOf('out/main/')))).join('')
  expect(code).toContain('no-when-to-use')
  expect(code.match(/lc_namespace|bpe_ranks/)?.[0]).toBeUndefined()
})

test('what a body told the model in the last run is linted, until a later run does better', async () => {
  const dir = tempProject({
    'tools/find.yaml': { code: './find.ts' },
    'tools/find.ts': `export default ({ all }) => { if (all) return Array(900).fill({ id: 1 }); throw new Error('Failed') }`,
    'cases/main.yaml': [
      { id: 'all', call: { tool: 'find', args: { all: true } } },
      { id: 'none', call: { tool: 'find' } },
    ],
  })
  const ofBody = async () => (await cli(['lint', dir, '--json'])).json().findings.filter(({ path }) => path === '/code')
  expect(await ofBody()).toEqual([])
  await runProject(dir)
  expect((await ofBody()).map(({ rule }) => rule).sort()).toEqual(['raw-dump', 'unhelpful-error'])
  writeFiles(dir, { 'tools/find.ts': `export default () => 'Nothing found.'` })
  await runProject(dir)
  expect(await ofBody()).toEqual([])
})

test('a folder that is no project exits with 2', async () => {
  expect(await cli(['lint', tempDir()])).toMatchObject({ code: 2, stdout: '' })
})
