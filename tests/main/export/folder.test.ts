import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { ExportPlan } from '#main/export/folder'
import { openWorkspace } from '../../support/engine'
import { read, tempDir, tempProject, weatherTool, writeFiles } from '../../support/project'

function setUp(files = {}) {
  const dir = tempProject({ 'tools/a.yaml': { description: 'A' }, 'tools/b.yaml': { description: 'B' }, ...files })
  const out = tempDir()
  const plan = (options = {}, into = out) => ExportPlan.make(openWorkspace(dir), { format: 'ts', ...options }, into)
  const save = async (options = {}, force = false) => (await plan(options)).save(force).isSaved
  const drift = async (options = {}) =>
    Object.fromEntries(
      (await plan(options)).report.files
        .filter(({ state }) => state !== 'current')
        .map(({ path, state }) => [path, state]),
    )
  return { dir, out, plan, save, drift }
}

test('follows the project: rewrites what changed, and removes what is gone', async () => {
  const { dir, out, save, drift } = setUp()
  await save()
  expect(await drift()).toEqual({})
  writeFiles(dir, { 'tools/a.yaml': { description: 'Reworded' }, 'tools/c.yaml': { description: 'C' } })
  rmSync(join(dir, 'tools/b.yaml'))
  expect(await drift()).toEqual({
    'index.ts': 'outdated',
    'a.ts': 'outdated',
    'b.ts': 'obsolete',
    'b.handler.ts': 'obsolete',
    'c.ts': 'missing',
    'c.handler.ts': 'missing',
  })
  expect(await save()).toBe(true)
  expect(await drift()).toEqual({})
  expect(existsSync(join(out, 'b.ts'))).toBe(false)
})

test('writes nothing at all while a file of the user’s is in the way, unless forced', async () => {
  const { out, save, drift } = setUp()
  writeFiles(out, { 'b.ts': 'mine' })
  expect(await save()).toBe(false)
  expect([existsSync(join(out, 'index.ts')), read(out, 'b.ts')]).toEqual([false, 'mine'])
  expect(await drift()).toMatchObject({ 'b.ts': 'foreign' })
  expect(await save({}, true)).toBe(true)

  writeFiles(out, { 'a.ts': `${read(out, 'a.ts')}// filled in` })
  expect(await drift()).toEqual({ 'a.ts': 'edited' })
  expect(await save()).toBe(false)
})

test('leaves an edited file alone once its tool is gone, even when forced', async () => {
  const { dir, out, save } = setUp()
  await save()
  writeFiles(out, { 'b.ts': 'mine' })
  rmSync(join(dir, 'tools/b.yaml'))
  expect(await save({}, true)).toBe(true)
  expect(read(out, 'b.ts')).toBe('mine')
})

test('takes other line endings for no edit', async () => {
  const { out, save, drift } = setUp()
  await save()
  writeFiles(out, { 'a.ts': read(out, 'a.ts').replaceAll('\n', '\r\n') })
  expect(await drift()).toEqual({})
})

test('adds one tool to those that a folder has, and keeps other formats', async () => {
  const { out, save, drift } = setUp({ 'tools/c.yaml': weatherTool })
  await save({ tools: ['a'] })
  await save({ format: 'python' })
  await save({ tools: ['b'] })
  expect(read(out, 'index.ts')).toContain('= [a, b]')
  expect(await drift({ format: 'python' })).toEqual({})
})

test('never replaces the body of a tool', async () => {
  const { dir, plan } = setUp({ 'tools/a.yaml': { code: './a.ts' }, 'tools/a.ts': 'export default () => 1' })
  await expect(plan({}, join(dir, 'tools'))).rejects.toThrow('is the body of a tool')
})

test('removes nothing outside the folder, whatever the manifest lists', async () => {
  const { out, plan } = setUp()
  const inner = join(out, 'inner')
  ;(await plan({}, inner)).save()
  writeFiles(out, { 'a.ts': read(inner, 'a.ts') })
  writeFiles(inner, { '.callsheet-export.json': read(inner, '.callsheet-export.json').replace('"a.ts"', '"../a.ts"') })
  ;(await plan({}, inner)).save()
  expect(existsSync(join(out, 'a.ts'))).toBe(true)
})

test.each([
  [
    { 'tools/a.yaml': { code: './a.ts' }, 'tools/a.ts': "import './gone'" },
    {},
    'a.ts:1: Cannot find the module "./gone"',
  ],
  [{ 'tools/a.yaml': { code: './a.ts' }, 'tools/a.ts': 'export default (' }, {}, 'does not compile'],
  [{ 'tools/a.yaml': { parameters: { properties: { a: { $ref: '#/x' } } } } }, {}, 'The schema of `a` is broken'],
  [{}, { tools: ['aa'] }, 'There is no tool `aa`. Did you mean `a`?'],
  [{}, { format: 'pyton' }, 'There is no export format `pyton`. Did you mean `python`?'],
  [{}, { variant: 'x' }, 'There is no variant `x`'],
  [{}, { agent: true, model: 'x' }, 'There is no model `x`'],
  [{}, { format: 'python', plainZod: true }, '--plain-zod is for `ts`, `ts-class`'],
])('names what cannot be exported, in sample %#', async (files, options, message) => {
  await expect(setUp(files).plan(options)).rejects.toThrow(message)
})
