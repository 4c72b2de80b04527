import fc from 'fast-check'
import { readdirSync } from 'node:fs'
import { expect, test } from 'vitest'
import { ProjectFolder } from '#main/project/folder'
import { newCaseEdit, sourceEdit, toolEdit, variantEdit } from '#shared/format/edits'
import { toFileId } from '#shared/format/ids'
import { openWorkspace, runProject } from '../../support/engine'
import { fuzzing } from '../../support/mutate'
import { tempProject } from '../../support/project'
import { startModel } from '../../support/server'

test.each(['__proto__', 'constructor'])('%s is a name like any other, from the files to a verdict', async (name) => {
  const args = { [name]: '../x' }
  const model = await startModel([[name, args]], 'Done.')
  const workspace = openWorkspace(tempProject({ 'callsheet.yaml': model.settings() }))
  const { project, dir } = workspace
  const parameters = { type: 'object', properties: { [name]: { type: 'string' } }, required: [name] }
  workspace.save([
    toolEdit(project, name, { parameters }),
    variantEdit(project, name, { tools: { [name]: { description: 'Other.' } } }),
    newCaseEdit(name, { id: '../../x', input: name, expect: { calls: [{ tool: name, args }] } }),
  ])
  const { trial } = await runProject(dir, { variants: [name] })
  expect(trial).toMatchObject({ case: '../../x', variant: name, status: 'pass' })
  expect(JSON.stringify(model.requests[0]!.body.tools[0].function)).toBe(
    JSON.stringify({ name, description: 'Other.', parameters }),
  )
})

test.each(['../evil', 'a/b', 'a\\b', 'CON', 'nul.txt', 'a:b', 'a?', 'a.', '.hidden', '天'.repeat(81)])(
  'the ID %s names no file',
  (id) => {
    const workspace = openWorkspace(tempProject())
    const { project, dir } = workspace
    for (const edit of [
      toolEdit(project, id, {}),
      variantEdit(project, id, {}),
      newCaseEdit(id === 'a/b' ? 'a//b' : id, { id: 'a', input: '' }),
    ])
      expect(() => workspace.save([edit])).toThrow('cannot name a file on every system')
    expect(readdirSync(dir)).toEqual(['callsheet.yaml'])
  },
)

test('the longest ID in Chinese is saved', () => {
  const workspace = openWorkspace(tempProject())
  workspace.save([toolEdit(workspace.project, '天'.repeat(80), { name: 'a' })])
  expect(Object.keys(workspace.project.tools)).toEqual(['天'.repeat(80)])
})

test.each(['../x.ts', 'tools/../../x.ts', '.env'])('%s cannot be written as a source', (file) => {
  const workspace = openWorkspace(tempProject())
  expect(() => workspace.save([sourceEdit(workspace.project, file, '')])).toThrow('not a file of this project')
})

test.each([
  ['Café', 'café'],
  ['café', 'cafe\u0301'],
])('%s and %s, which some disks take for one file, are not both saved', (first, second) => {
  const workspace = openWorkspace(tempProject({ [`tools/${first}.yaml`]: {} }))
  expect(() => workspace.save([toolEdit(workspace.project, second, {})])).toThrow('would be one file')
})

test.runIf(process.platform === 'linux')('two such files that are already there are reported', () => {
  const { project } = new ProjectFolder(tempProject({ 'tools/A.yaml': {}, 'tools/a.yaml': {} }))
  expect(project.problems).toMatchObject([{ file: 'tools/a.yaml', message: expect.stringContaining('tools/A.yaml') }])
})

test('any text gives an ID that Windows, macOS and Linux all take', () => {
  const parts = fc.constantFrom(
    'con',
    'LPT1',
    'COM¹',
    '.',
    ' ',
    '/',
    '\\',
    '𠀀'.repeat(39),
    '天'.repeat(39),
    ' '.repeat(77),
  )
  const texts = fc.array(fc.oneof(parts, parts, fc.string({ unit: 'binary', maxLength: 3 }))).map((all) => all.join(''))
  fc.assert(
    fc.property(texts, (text) => {
      const id = toFileId(text)
      expect(id).not.toMatch(/^$|^\.|[. ]$|[<>:"/\\|?*\p{Cc}\p{Cs}]|^(con|lpt1|com¹) *(\.|$)/iu)
      expect(Buffer.byteLength(`${id}.yaml`)).toBeLessThanOrEqual(255)
      expect(toFileId(id)).toBe(id)
    }),
    fuzzing(1000),
  )
})
