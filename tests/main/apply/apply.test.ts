// What is left for the user, what is put back, and the command line.
import { once } from 'node:events'
import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { Engine } from '#main/engine/engine'
import { toolState } from '#shared/sources/fields'
import { linkedRepository } from '../../support/apply'
import { cli, spawnCli } from '../../support/cli'
import { read, tempDir, writeFiles } from '../../support/project'
import { AGENT, FORECAST, git, replaceIn } from '../../support/repository'

const SLOW = { timeout: 180_000 }
const HEAD = `import { tool } from '@langchain/core/tools'\nimport { z } from 'zod'\n`
const toolWith = (name: string, description: string, shape = '{}') =>
  `export const ${name} = tool(() => '', { name: '${name}', description: ${description}, schema: z.object(${shape}) })\n`

test('lists computed, shared and foreign text and changes beyond wording, with file and line', SLOW, async () => {
  const { apply, diff, dir, engine } = await linkedRepository({
    'tools.ts': [
      `${HEAD}import { BUILT } from './dist/texts.js'\nimport { BOTH, CITY, NOTE, SUFFIX } from './texts'\n`,
      toolWith('one', "'First. ' + SUFFIX", '{ city: z.string().describe(CITY), day: z.string().describe(BOTH) }'),
      toolWith('two', "'Second. ' + SUFFIX", '{ city: z.string().describe(CITY), day: z.string().describe(BOTH) }'),
      toolWith('sum', '`Adds ${1 + 1} numbers.`', '{ a: z.number() }'),
      toolWith('built', 'BUILT'),
      toolWith('noted', 'NOTE'),
      toolWith('loud', "'Shouts a word.'.toUpperCase()"),
      toolWith('clock', '`Started at ${process.hrtime.bigint()}.`'),
    ].join(''),
    'texts.ts': `export const CITY = 'A city.'\nexport const BOTH = 'A day.'\nexport const SUFFIX = 'Be brief.'\nexport const NOTE = 'Takes a note.'\n`,
    'other.ts': `${HEAD}import { NOTE } from './texts'\n${toolWith('other', 'NOTE')}`,
    'dist/texts.js': `export const BUILT = 'Was built.'\n`,
    '.gitignore': 'node_modules\ndist\n',
  })
  writeFiles(dir, {
    'variants/v.yaml': {
      system: 'Hi.',
      tools: { sum: { name: 'add', parameters: { properties: { a: { type: 'integer' } } } } },
    },
  })
  const texts = {
    one: 'The first. Be brief.',
    two: 'Second. Be long.',
    'one.city': 'A town.',
    'one.day': 'A date.',
    'two.day': 'A date.',
    sum: 'Adds some numbers.',
    built: 'Was made.',
    noted: 'Writes a note.',
    loud: 'SHOUTS.',
  }
  expect((await apply(texts, { variant: 'v' })).sort()).toEqual([
    'built not-yours dist/texts.js:1',
    'loud computed tools.ts:10',
    'noted shared texts.ts:4',
    'one shared texts.ts:1',
    'sum computed tools.ts:7',
    'sum not-wording tools.ts:7',
    'sum not-wording tools.ts:7',
    'two shared texts.ts:3',
    'undefined not-wording undefined:undefined',
  ])
  expect(diff().match(/^\+.{0,80}/gm)).toEqual([
    "+export const BOTH = 'A date.'",
    expect.stringContaining("description: 'The first. '"),
  ])
  expect(toolState(engine.project, 'two')).toBe('edited')
})

test('puts every file back when the second reading differs, on Stop, and after a crash', SLOW, async () => {
  const flags = tempDir()
  // It behaves otherwise once the user's own file has the new text, which the temporary copy cannot show.
  const { repository, dir, engine, reword, diff } = await linkedRepository({
    'tools.ts': `${HEAD}import { existsSync, writeFileSync } from 'node:fs'
import { TEXT } from './texts'
const isApplied = TEXT.startsWith('New') && !import.meta.url.includes('callsheet-apply-')
if (isApplied && existsSync(${JSON.stringify(join(flags, 'hang'))})) {
  writeFileSync(${JSON.stringify(join(flags, 'hanging'))}, '')
  await new Promise((resolve) => setTimeout(resolve, 50_000))
}
${toolWith('one', 'TEXT')}${toolWith('two', "'Second one.'")}${toolWith('three', "isApplied ? 'Odd.' : 'Third.'")}`,
    'texts.ts': `export const TEXT = 'Old text.'\n`,
  })
  reword({ one: 'New text.', two: 'Another one.' })
  const write = async (signal?: AbortSignal) => engine.apply.write((await engine.apply.plan({})).id, signal)
  await expect(write()).rejects.toThrow('`three` reads back as "Odd.". Every file was put back.')
  expect(diff()).toBe('')

  const hanging = () => vi.waitUntil(() => existsSync(join(flags, 'hanging')), { timeout: 100_000 })
  writeFiles(flags, { hang: '' })
  const abort = new AbortController()
  const stopped = write(abort.signal)
  await hanging()
  abort.abort()
  await expect(stopped).rejects.toThrow('Stopped. Every file was put back.')
  expect(diff()).toBe('')

  const child = spawnCli(['apply', dir])
  await vi.waitUntil(
    () => read(repository, 'texts.ts').includes('New') && read(repository, 'tools.ts').includes('Another'),
    { timeout: 100_000 },
  )
  child.kill('SIGKILL')
  await once(child, 'close')
  expect(await engine.sources.sync({ check: true })).toMatchObject({
    merged: [],
    edited: [{ tool: 'one' }, { tool: 'two' }],
  })
  expect(diff()).toBe('')
  expect(readdirSync(join(dir, '.callsheet/applied'))).toEqual([])
})

test('writes only the reviewed patch, and undoes it around a later edit but never over one', SLOW, async () => {
  const { repository, dir, engine, reword, apply, diff } = await linkedRepository(AGENT, ['src/tools.ts'])
  reword({ get_outlook: 'Mine.' })
  await expect(new Engine(dir, { isTrusted: false }).apply.plan({})).rejects.toMatchObject({ code: 'needs-trust' })
  const { id } = await engine.apply.plan({})
  replaceIn(repository, 'src/tools.ts', 'Rain in', 'Snow in')
  await expect(engine.apply.write(id)).rejects.toMatchObject({ code: 'changed-meanwhile' })

  writeFiles(dir, { 'variants/v.yaml': { tools: { get_outlook: { description: 'The winner.' } } } })
  await apply({ add: 'Sums.' }, { variant: 'v', tools: ['get_outlook'] })
  expect([toolState(engine.project, 'get_outlook'), toolState(engine.project, 'add')]).toEqual(['in-step', 'edited'])
  expect(read(dir, 'tools/get_outlook.yaml')).toContain('The winner.')

  replaceIn(repository, 'src/tools.ts', 'The winner.', 'The winner, by hand.')
  await expect(engine.apply.undo()).rejects.toThrow('src/tools.ts were edited since')
  replaceIn(repository, 'src/tools.ts', 'The winner, by hand.', 'The winner.')
  replaceIn(repository, 'src/tools.ts', 'export const forecast', '// Later.\nexport const forecast')
  expect(await engine.apply.undo()).toMatchObject({ descriptions: 1, files: ['src/tools.ts'] })
  expect(diff()).toMatch(/^-.*Rain in.*\n\+\/\/ Later\.\n\+.*Snow in.*$/)
  expect(await engine.sources.sync({ check: true })).toMatchObject({
    merged: [],
    edited: [{ tool: 'add' }, { tool: 'get_outlook', here: 'Mine.', source: FORECAST }],
  })
  expect(engine.apply.last()).toBeNull()
})

test('the command prints a patch that git takes, applies, and undoes', SLOW, async () => {
  const file = 'my src/工具.ts'
  const { repository, dir, reword, diff, text } = await linkedRepository({
    [file]:
      `\uFEFF${toolWith('one', '`First one.\nIt is short.`')}${HEAD}${toolWith('two', '`Adds ${1 + 1} numbers.`')}${toolWith('last', "'The last one.'")}`
        .trimEnd()
        .replaceAll('\n', '\r\n'),
  })
  reword({ one: '第一个.\nIt is short.\nVery.', last: 'The end.' })
  const dry = await cli(['apply', dir, '--dry-run'])
  expect([dry.code, diff()]).toEqual([0, ''])
  git(repository, 'apply', join(writeFiles(tempDir(), { patch: dry.stdout }), 'patch'))
  const patched = text(file)
  expect(patched).toContain('`第一个.\r\nIt is short.\r\nVery.`')
  git(repository, 'checkout', '--', file)

  reword({ two: 'Adds numbers.' })
  const applied = await cli(['apply', dir])
  expect(applied).toMatchObject({ code: 1, stdout: expect.stringContaining(`${file}:5: two: description\n`) })
  expect(text(file)).toBe(patched)
  expect(await cli(['apply', dir, '--variant', 'none'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no variant'),
  })
  expect((await cli(['apply', dir, '--undo', '--json'])).json()).toMatchObject({ undone: { descriptions: 2 } })
  expect(diff()).toBe('')
})
