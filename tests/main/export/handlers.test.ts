import { cpSync, existsSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { ExportPlan } from '#main/export/folder'
import { ROOT } from '../../support/cli'
import { openWorkspace } from '../../support/engine'
import { lacksPython } from '../../support/needs'
import { read, tempDir, tempProject, writeFiles } from '../../support/project'
import { exportProject, typeErrors, userFolder } from './support/exported'

vi.setConfig({ testTimeout: 300_000 })

const RELEASED = join(ROOT, 'tests/fixtures/released-export')
const LANGUAGES = [
  {
    format: 'ts',
    module: (name: string) => `${name}.ts`,
    handler: (name: string) => `${name}.handler.ts`,
    fillIn: (text: string) =>
      text
        .replace(/^import/m, 'import { shout } from "./mine.js";\nimport')
        .replace(/^(export )?async function handle/m, '// Counts from one.\nlet count = 0;\n\n$&')
        .replace('return "ok"', 'return `${++count} ${shout(_args.stops[0].city)}`'),
  },
  {
    format: 'python',
    module: (name: string) => `${name}.py`,
    handler: (name: string) => `${name}_handler.py`,
    fillIn: (text: string) =>
      text
        .replace(
          'from typing import Any',
          'from functools import cache\nfrom typing import Any\n\nfrom .mine import shout',
        )
        .replace(
          'def handle',
          'FORM = """1 {}\nclass (\n"""\n\n\n# Counts from one.\n@cache\ndef form() -> str:\n    return FORM[:4]\n\n\n$&',
        )
        .replace('return "ok"', 'return form().format(shout(args.stops[0].city))'),
  },
] as const

describe.each(LANGUAGES)('a handler in $format', ({ format, module, handler, fillIn }) => {
  function setUp() {
    const [dir, home] = [tempDir(), userFolder()]
    const out = join(home, `exported_${format}`)
    cpSync(join(RELEASED, 'project'), dir, { recursive: true })
    writeFiles(out, {
      'mine.ts': 'export const shout = (text: string) => text.toUpperCase()',
      'mine.py': 'shout = str.upper',
    })
    const plan = () => ExportPlan.make(openWorkspace(dir), { format }, out)
    return {
      dir,
      out,
      plan,
      edit: (path: string, change = fillIn) => writeFiles(out, { [path]: change(read(out, path)) }),
      rename: (from: string, to: string) => renameSync(join(dir, `tools/${from}.yaml`), join(dir, `tools/${to}.yaml`)),
      drift: async () => (await plan()).report.files.filter(({ state }) => state !== 'current'),
      async expectRuns(id: string) {
        const { drive } = await exportProject(dir, { format }, home)
        if (format === 'python' && lacksPython()) return
        expect((await drive({ calls: [[id, { stops: [{ city: 'Oslo' }] }]] })).outcomes).toEqual([{ result: '1 OSLO' }])
        if (format === 'ts') expect(await typeErrors(home)).toBe('')
      },
    }
  }

  test('is no drift, and outlasts a new wording, --force, a rename and fixtures', async () => {
    const { dir, out, plan, edit, rename, drift, expectRuns } = setUp()
    ;(await plan()).save()
    edit(handler('book_trip'))
    const written = read(out, handler('book_trip'))
    expect(await drift()).toEqual([])

    writeFiles(dir, { 'tools/book_trip.yaml': read(dir, 'tools/book_trip.yaml').replace('Books', 'Reserves') })
    expect(await drift()).toEqual([{ path: module('book_trip'), state: 'outdated' }])
    ;(await plan()).save(true)
    expect(read(out, handler('book_trip'))).toBe(written)

    rename('book_trip', 'reserve')
    writeFiles(dir, {
      'tools/reserve.yaml': `${read(dir, 'tools/reserve.yaml')}fixtures: [{ result: canned }]`,
      'tools/other.yaml': { description: 'Other' },
    })
    await expectRuns('reserve')
    expect(existsSync(join(out, handler('book_trip')))).toBe(false)
    expect(await drift()).toEqual([])
  })

  test('goes to no tool that may be another, until the user moves it', async () => {
    const { dir, out, plan, edit, rename, expectRuns } = setUp()
    ;(await plan()).save()
    edit(handler('book_trip'))
    rename('book_trip', 'cancel')
    writeFiles(dir, { 'tools/cancel.yaml': read(dir, 'tools/cancel.yaml').replace('Books', 'Cancels') })
    await expect(plan()).rejects.toThrow(`rename the file to \`${handler('cancel')}\``)
    renameSync(join(out, handler('book_trip')), join(out, handler('cancel')))
    await expectRuns('cancel')

    rmSync(join(dir, 'tools/cancel.yaml'))
    writeFiles(dir, { 'tools/other.yaml': { fixtures: [] } })
    const last = await plan()
    last.save(true)
    expect(last.summary.notes).toEqual([expect.stringContaining('for a tool that is gone')])
    expect(read(out, handler('cancel'))).toContain('Counts from one')
    writeFiles(dir, {
      'tools/call_off.yaml': read(RELEASED, 'project/tools/book_trip.yaml').replace('Books', 'Cancels'),
    })
    expect((await plan()).summary.notes).toEqual([expect.stringContaining(`moves to \`${handler('call_off')}\``)])
  })

  test.each(['book_trip', 'reserve'])('is carried over from the released version, to %s', async (id) => {
    const { out, edit, rename, drift, expectRuns } = setUp()
    cpSync(join(RELEASED, 'exported'), out, { recursive: true })
    edit(module('book_trip'))
    const before = read(out, module('book_trip'))
    rename('book_trip', id)
    await expectRuns(id)
    expect(read(out, handler(id))).toContain('Counts from one')
    expect(read(out, handler(id))).not.toContain('Books a trip')
    expect(read(out, `${module('book_trip')}.old`)).toBe(before)
    expect(await drift()).toEqual([])
  })

  test('is not made of an edit to the generated part', async () => {
    const { out, edit, plan } = setUp()
    cpSync(join(RELEASED, 'exported'), out, { recursive: true })
    edit(module('book_trip'), (text) => text.replace('Books', 'Reserves'))
    expect((await plan()).save().isSaved).toBe(false)
  })
})

test('follows a tool that was renamed and reworded, by its cases', async () => {
  const [parameters, out] = [{ type: 'object', properties: { id: { type: 'string' } } }, tempDir()]
  const save = async (id: string) => {
    const dir = tempProject({
      [`tools/${id}.yaml`]: { description: id, parameters },
      'cases/all.yaml': [{ id: 'one', input: '?', expect: { calls: [{ tool: id }] } }],
    })
    return (await ExportPlan.make(openWorkspace(dir), { format: 'python' }, out)).save()
  }
  await save('get')
  writeFiles(out, { 'get_handler.py': 'from .get import Args\nhandle = str\n' })
  await save('find_order')
  expect(read(out, 'find_order_handler.py')).toBe('from .find_order import Args\nhandle = str\n')
})
