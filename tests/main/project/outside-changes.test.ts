import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { ProjectFolder } from '#main/project/folder'
import { watchProject } from '#main/project/watch'
import { caseEdit, newCaseEdit, settingsEdit, toolEdit } from '#shared/format/edits'
import { openWorkspace } from '../../support/engine'
import { read, tempProject, writeFiles } from '../../support/project'

const cases = [
  { id: 'a', input: 'A' },
  { id: 'b', input: 'B' },
]
const files = { 'tools/t.yaml': { description: 'Old.' }, 'cases/s.yaml': cases }

test('files that are changed, added and removed outside are read again', async () => {
  const folder = new ProjectFolder(tempProject({ ...files, 'tools/c.yaml': { code: '../src/c.ts' }, 'src/c.ts': '1' }))
  let announced = folder.project
  onTestFinished(watchProject(folder, () => (announced = folder.project)))
  const eventually = (read: () => unknown) => expect.poll(read, { timeout: 30_000 })

  writeFiles(folder.dir, { 'tools/t.yaml': { description: 'New.' } })
  await eventually(() => announced.tools.t).toEqual({ description: 'New.' })
  writeFiles(folder.dir, { 'variants/v.yaml': { system: 'Hi' } })
  await eventually(() => announced.variants).toEqual({ v: { system: 'Hi' } })
  writeFiles(folder.dir, { 'src/c.ts': '22' })
  await eventually(() => announced.sources).toEqual({ 'src/c.ts': '22' })
  rmSync(join(folder.dir, 'cases'), { recursive: true })
  await eventually(() => announced.suites).toEqual({})
})

test('an item that someone else changed is a clash, and nothing is written until the user overwrites it', () => {
  const workspace = openWorkspace(tempProject(files))
  const { project, dir } = workspace
  const edits = [newCaseEdit('new', { id: 'c', input: 'C' }), toolEdit(project, 't', { description: 'Mine.' })]
  writeFiles(dir, { 'tools/t.yaml': 'description: Theirs. # why\n' })
  expect(workspace.write(edits)).toEqual(['tools/t.yaml'])
  expect([read(dir, 'tools/t.yaml'), existsSync(join(dir, 'cases/new.yaml'))]).toEqual([
    'description: Theirs. # why\n',
    false,
  ])
  expect(workspace.write(edits, true)).toEqual([])
  expect(read(dir, 'tools/t.yaml')).toBe('description: Mine. # why\n')
})

test('changes to two cases of one suite are both kept', () => {
  const workspace = openWorkspace(tempProject(files))
  const edit = caseEdit(workspace.project, 'a', { id: 'a', input: 'Mine' })
  writeFiles(workspace.dir, { 'cases/s.yaml': [cases[0], { id: 'b', input: 'Theirs' }] })
  workspace.save([edit])
  expect(workspace.project.suites.s!.map(({ input }) => input)).toEqual(['Mine', 'Theirs'])
})

test.each([
  ['a git conflict', '# merged\n<<<<<<< HEAD\na: 1\n=======\na: 2\n>>>>>>> main\n', /git conflict marker/],
  ['another encoding', Buffer.from('2d20c4e3bac30a', 'hex'), /not UTF-8/],
])('a file with %s is reported, and never written over', (_, content, message) => {
  const workspace = openWorkspace(tempProject(files))
  const { project, dir } = workspace
  const edits = {
    'tools/t.yaml': toolEdit(project, 't', { description: 'Mine.' }),
    'cases/s.yaml': newCaseEdit('s', { id: 'c', input: 'C' }),
    'callsheet.yaml': settingsEdit(project, { version: 1, name: 'Mine' }),
  }
  for (const [file, edit] of Object.entries(edits)) {
    writeFiles(dir, { [file]: content })
    expect(() => workspace.write([edit], true)).toThrow(message)
    expect(read(dir, file)).toBe(content.toString())
    expect(workspace.project.problems).toContainEqual(
      expect.objectContaining({ file, message: expect.stringMatching(message) }),
    )
  }
})

test('a deleted project is reported, and saving does not bring part of it back', () => {
  const workspace = openWorkspace(tempProject(files))
  const edit = toolEdit(workspace.project, 't', { description: 'Mine.' })
  rmSync(workspace.dir, { recursive: true })
  expect(() => workspace.save([edit])).toThrow('The project was moved or deleted')
  expect(existsSync(workspace.dir)).toBe(false)
  writeFiles(workspace.dir, { ...files, 'callsheet.yaml': { version: 1 } })
  workspace.save([edit])
  expect(workspace.project.tools.t).toEqual({ description: 'Mine.' })
})

test('a project from a newer version neither opens nor is saved into', () => {
  const workspace = openWorkspace(tempProject(files))
  const edit = toolEdit(workspace.project, 't', { description: 'Mine.' })
  writeFiles(workspace.dir, { 'callsheet.yaml': { version: 2, novelty: true } })
  expect(() => workspace.write([edit], true)).toThrow(/format version 2.*Update Callsheet.*Nothing was saved/)
  expect(() => new ProjectFolder(workspace.dir)).toThrow('Update Callsheet')
  expect(read(workspace.dir, 'tools/t.yaml')).toBe('description: Old.\n')
})
