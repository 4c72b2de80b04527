import { chmodSync, lstatSync, readdirSync, statSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { parse } from 'yaml'
import { caseEdit, invert, newCaseEdit, settingsEdit, toolEdit } from '#shared/format/edits'
import { findCase } from '#shared/format/project'
import { withValueAt } from '#shared/json'
import { openWorkspace } from '../../support/engine'
import { read, tempProject } from '../../support/project'

const TOOL = `# Agreed with the data team.
description: 'Current weather.'   # keep it short
name: get_weather

parameters:
  x-internal: {owner: 数据组}
  required: [ city ]
  properties:
    # Models forget this one.
    city: { type: string, description: "City name" }
    days: {type: integer, maximum: 1.0e+1}
  type: object
fixtures:
  - result: >
      Sunny, with a line
      that is folded.
`
const SUITE = `# The weather suite.

- id: one   # the first
  input: "Beijing?"
  expect: {calls: []}

# About the second.
- id: two
  input: |
    Shanghai?
    - or not

- {id: three, input: Paris?}
`

describe.each([
  ['LF', (text: string) => text],
  ['CRLF', (text: string) => text.replaceAll('\n', '\r\n')],
])('with %s, saving changes only what was edited', (_, ends) => {
  const open = () => openWorkspace(tempProject({ 'tools/w.yaml': ends(TOOL), 'cases/s.yaml': ends(SUITE) }))

  test.each([
    [['name'], 'weather', 'name: get_weather', 'name: weather'],
    [['description'], 'Now: 天气', "'Current weather.'   #", "'Now: 天气' #"],
    [['parameters', 'properties', 'city', 'description'], 'A city', '"City name"', '"A city"'],
    [['parameters', 'required', 1], 'days', '[ city ]', '[ city, days ]'],
    [['parameters', 'title'], 'null', '  type: object\n', '  type: object\n  title: "null"\n'],
    [['parameters', 'properties', 'days'], undefined, '    days: {type: integer, maximum: 1.0e+1}\n', ''],
  ])('in a tool: %j', (path, value, before, after) => {
    const workspace = open()
    const { project, dir } = workspace
    workspace.save([toolEdit(project, 'w', withValueAt(project.tools.w!, path, value))])
    expect(read(dir, 'tools/w.yaml')).toBe(ends(TOOL.replace(before, after)))
    expect(read(dir, 'cases/s.yaml')).toBe(ends(SUITE))
  })

  test('in a suite', () => {
    const workspace = open()
    const { project, dir } = workspace
    workspace.save([
      caseEdit(project, 'one', { ...findCase(project, 'one')!.testCase, input: 'Oslo?' }),
      newCaseEdit('s', { id: 'four', input: 'Rome?' }),
    ])
    expect(read(dir, 'cases/s.yaml')).toBe(ends(`${SUITE.replace('Beijing', 'Oslo')}- id: four\n  input: Rome?\n`))
  })

  test.each(['one', 'two', 'three'])('undoing the deletion of a tool and of case %s brings back every byte', (id) => {
    const workspace = open()
    const { project, dir } = workspace
    const edits = [toolEdit(project, 'w', null), caseEdit(project, id, null)]
    workspace.save(edits)
    expect([workspace.project.tools, findCase(workspace.project, id)]).toEqual([{}, undefined])
    workspace.save(invert(edits))
    expect([read(dir, 'tools/w.yaml'), read(dir, 'cases/s.yaml')]).toEqual([ends(TOOL), ends(SUITE)])
  })
})

test('a renamed tool keeps its comments, also where only the letter case changes', () => {
  const workspace = openWorkspace(tempProject({ 'tools/w.yaml': TOOL }))
  const { project, dir } = workspace
  workspace.save([toolEdit(project, 'W', project.tools.w!, 'w'), toolEdit(project, 'w', null)])
  expect(readdirSync(join(dir, 'tools'))).toEqual(['W.yaml'])
  expect(read(dir, 'tools/W.yaml')).toBe(TOOL)
})

test('editing a case that another shares by an alias leaves the other as it was', () => {
  const suite = '- id: a\n  input: A\n  tags: &标签 [x]\n- id: b\n  input: B\n  tags: *标签\n'
  const workspace = openWorkspace(tempProject({ 'cases/s.yaml': suite }))
  workspace.save([caseEdit(workspace.project, 'a', { id: 'a', input: 'A', tags: ['y'] })])
  expect(workspace.project.suites.s!.map(({ tags }) => tags)).toEqual([['y'], ['x']])
})

test.each(['', '# Only a comment\n', '[]\n', 'null\n', '---\n- { id: a, input: A }', '  - id: a\n    input: A\n'])(
  'a case can be put first in the suite %j',
  (text) => {
    const workspace = openWorkspace(tempProject({ 'cases/s.yaml': text }))
    const before = workspace.project.suites.s!
    workspace.save([newCaseEdit('s', { id: 'new', input: 'Hi' }, 0)])
    expect(parse(read(workspace.dir, 'cases/s.yaml'))).toEqual([{ id: 'new', input: 'Hi' }, ...before])
  },
)

test('a broken case stays in its file while its neighbours are edited', () => {
  const broken = '- id: bad\n  input: "open\n'
  const workspace = openWorkspace(tempProject({ 'cases/s.yaml': `${broken}- id: a\n  input: A\n` }))
  workspace.save([caseEdit(workspace.project, 'a', null)])
  expect(read(workspace.dir, 'cases/s.yaml')).toBe(broken)
})

test.skipIf(process.platform === 'win32')('a link stays a link, and a private file private', () => {
  const dir = tempProject({ 'shared.yaml': 'name: a\n', 'tools/.keep': '' })
  symlinkSync('../shared.yaml', join(dir, 'tools/a.yaml'))
  chmodSync(join(dir, 'shared.yaml'), 0o600)
  const workspace = openWorkspace(dir)
  workspace.save([toolEdit(workspace.project, 'a', { name: 'b' })])
  expect(lstatSync(join(dir, 'tools/a.yaml')).isSymbolicLink()).toBe(true)
  expect([read(dir, 'shared.yaml'), statSync(join(dir, 'shared.yaml')).mode & 0o777]).toEqual(['name: b\n', 0o600])
})

test('one invalid edit saves none', () => {
  const workspace = openWorkspace(tempProject())
  const { project, dir } = workspace
  const edits = [toolEdit(project, 'a', {}), settingsEdit(project, { version: 1, defaults: { repeats: 0 } })]
  expect(() => workspace.save(edits)).toThrow('Cannot save callsheet.yaml: `defaults.repeats` must be at least 1.')
  expect(readdirSync(dir)).toEqual(['callsheet.yaml'])
})
