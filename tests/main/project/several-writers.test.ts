import * as fs from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { withProjectLock } from '#main/system/local-folder'
import { caseEdit, invert, newCaseEdit, toolEdit } from '#shared/format/edits'
import { cli } from '../../support/cli'
import { openWorkspace } from '../../support/engine'
import { read, tempProject } from '../../support/project'

vi.mock('node:fs', { spy: true })

test('imports from several processes wait for the lock, and all their cases are kept, also where IDs clash', async () => {
  const rows = (name) => Array.from({ length: 20 }, (_, index) => ({ id: `row-${index}`, input: `${name} ${index}` }))
  const names = ['a', 'b', 'c']
  const dir = tempProject(Object.fromEntries(names.map((name) => [`${name}.json`, JSON.stringify(rows(name))])))
  const imports = names.map((name) =>
    cli(['import', dir, '--from', join(dir, `${name}.json`), '--suite', 'all', '--on-clash', 'keep-both']),
  )
  // Lets them all reach the lock, having read the project without each other's cases.
  withProjectLock(dir, () => {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 3000)
    expect(fs.existsSync(join(dir, 'cases/all.yaml'))).toBe(false)
  })
  expect((await Promise.all(imports)).map(({ code }) => code)).toEqual([0, 0, 0])
  expect(openWorkspace(dir).project.suites.all).toHaveLength(60)
})

test('a rename that is blocked for a moment, as by a virus scanner, is tried again', () => {
  const workspace = openWorkspace(tempProject({ 'tools/t.yaml': 'description: Old.\n' }))
  const block = () => {
    throw Object.assign(new Error('blocked'), { code: 'EPERM' })
  }
  vi.mocked(fs.renameSync).mockImplementationOnce(block).mockImplementationOnce(block)
  workspace.save([toolEdit(workspace.project, 't', { description: 'New.' })])
  expect(read(workspace.dir, 'tools/t.yaml')).toBe('description: New.\n')
})

const indented = (text) => text.replace(/^(?=.)/gm, '  ')
test.each([
  ['plain', String, String],
  ['indented', indented, indented],
])('a case that moves between %s suites keeps its comments, also through an undo', (_, from, to) => {
  const moved = '# Why it is here.\n- id: moved\n  input: Hi # A greeting.\n'
  const files = {
    'cases/old.yaml': from(`- id: a\n  input: A\n${moved}- id: b\n  input: B\n`),
    'cases/new.yaml': to('- id: c\n  input: C\n- id: d\n  input: D\n'),
  }
  const workspace = openWorkspace(tempProject(files))
  const edits = [caseEdit(workspace.project, 'moved', null), newCaseEdit('new', workspace.project.suites.old[1])]
  workspace.save(edits)
  expect(read(workspace.dir, 'cases/new.yaml')).toBe(files['cases/new.yaml'] + to(moved))
  workspace.save(invert(edits))
  for (const [path, text] of Object.entries(files)) expect(read(workspace.dir, path)).toBe(text)
})
