import { readdirSync, renameSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { ProjectFolder } from '#main/project/folder'
import { watchProject } from '#main/project/watch'
import { caseEdit, newCaseEdit } from '#shared/format/edits'
import { suiteNamed } from '#shared/format/suite-files'
import { openWorkspace, runProject } from '../../support/engine'
import { read, tempDir, tempProject, weatherTool, writeFiles } from '../../support/project'

const suite = (id: string) => `# ${id}\n- id: ${id}\n  input: Hello\n  expect: { calls: [] }\n`
const FILES = ['cases/a.yaml', 'cases/a.yml', 'cases/a.yml.yaml', 'cases/b.YAML', 'cases/billing/退款/refunds.yaml']
const suites = Object.fromEntries(FILES.map((file, index) => [file, suite(`c${index}`)]))

test('suites in sub-folders and .yml files are run, and each is saved to the file that it came from', async () => {
  const { workspace, trials } = await runProject(tempProject({ 'tools/w.yaml': weatherTool, ...suites }))
  expect(trials.map((trial) => trial.case)).toEqual(['c0', 'c1', 'c2', 'c3', 'c4'])
  workspace.save(
    trials.map(({ case: id }) => caseEdit(workspace.project, id, { id, input: 'Bye', expect: { calls: [] } })),
  )
  for (const file of FILES) expect(read(workspace.dir, file)).toBe(suites[file]!.replace('Hello', 'Bye'))
  expect(readdirSync(join(workspace.dir, 'cases'))).toHaveLength(5)
})

test('a new suite may lie in a folder, and a typed name finds the suite that exists', () => {
  const workspace = openWorkspace(tempProject({ 'cases/Old.yml': suite('old') }))
  workspace.save([newCaseEdit('billing/new', { id: 'n', input: 'N' })])
  expect(read(workspace.dir, 'cases/billing/new.yaml')).toContain('id: n')
  const known = Object.keys(workspace.project.suites)
  expect(['old', 'billing/new.yaml', '../a?'].map((text) => suiteNamed(text, known))).toEqual([
    'Old.yml',
    'billing/new',
    '_/a_',
  ])
  expect(() => workspace.save([newCaseEdit('billing/new.yaml', { id: 'm', input: 'M' })])).toThrow('Try `billing/new`')
})

test('a mistake names its own file, and a link that leads back is followed once', () => {
  const dir = tempProject({ 'cases/a.yaml': suite('a'), 'cases/more/b.yml': suite('a') })
  symlinkSync(join(dir, 'cases'), join(dir, 'cases/more/loop'), 'junction')
  expect(new ProjectFolder(dir).project.problems).toEqual([
    { file: 'cases/more/b.yml', line: 2, message: 'The ID `a` is already used in cases/a.yaml.' },
  ])
})

test('files that look like items and are not read are reported, and no others', () => {
  const reported = {
    'cases/a.json': '[{"id":"a","input":"Hi"}]',
    'cases/b.yaml.txt': suite('b'),
    'cases/deep/c.csv': 'id,input\nc,Hi\n',
    'tools/billing/refund.yaml': weatherTool,
    'variants/old/v.yaml': { system: 'Hi' },
    'callsheet.yml': { version: 1 },
  }
  const left = {
    'cases/README.md': suite('r'),
    'cases/main.yaml.bak': suite('r'),
    'cases/.drafts/d.yaml': suite('d'),
    'cases/cities.json': '[{"id":1,"name":"Paris"}]',
    'cases/photo.png': Buffer.from([0x89, 0xff]),
    'tools/data/cities.yaml': { cities: [] },
  }
  const { project } = new ProjectFolder(tempProject({ ...reported, ...left }))
  expect(project.problems.map(({ file }) => file).sort()).toEqual(Object.keys(reported).sort())
  expect(() => new ProjectFolder(writeFiles(tempDir(), { 'callsheet.yml': '' }))).toThrow('Rename callsheet.yml')
})

test('a folder of suites is followed as it is made, changed and renamed', async () => {
  const folder = new ProjectFolder(tempProject())
  onTestFinished(watchProject(folder, () => {}))
  const ids = () => Object.entries(folder.project.suites).map(([name, cases]) => `${name}:${cases[0]?.id}`)
  const eventually = expect.poll(ids, { timeout: 30_000 })
  writeFiles(folder.dir, { 'cases/a/b/c.yml': suite('one') })
  await eventually.toEqual(['a/b/c.yml:one'])
  writeFiles(folder.dir, { 'cases/a/b/c.yml': suite('second') })
  await eventually.toEqual(['a/b/c.yml:second'])
  renameSync(join(folder.dir, 'cases/a'), join(folder.dir, 'cases/z'))
  await eventually.toEqual(['z/b/c.yml:second'])
})
