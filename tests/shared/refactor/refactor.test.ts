import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { applyEdits, caseEdit, invert, joinEdits, toolEdit } from '#shared/format/edits'
import { copyTool, deleteTool, moveParameter, renameTool } from '#shared/refactor/refactor'
import { reuseEqualParts } from '#shared/format/reuse'
import { openWorkspace } from '../../support/engine'
import { read, tempProject } from '../../support/project'

const FILES = {
  'tools/add.yaml':
    '# Kept.\nname: add\nparameters: { type: object, properties: { a: { type: number } } }\ncode: ./add.ts\n',
  'tools/add.ts': 'export default () => 1\n',
  'tools/other.yaml': 'name: shown_name\n',
  'variants/brief.yaml': 'tools:\n  add: { description: Adds. }\n',
  'cases/all.yaml': `- id: expects
  input: One and one
  expect:
    - calls: [{ tool: add, args: { a: 1 } }] # Kept too.
  script: [{ calls: [{ tool: add, args: { a: 1 } }] }]
- id: offers
  input: Hello
  tools: [add, other]
  fixtures: { add: [{ when: { a: 1 }, result: 2 }] }
- id: alone
  call: { tool: add, args: { a: 1 } }
`,
}

/** Saves the edits, and checks that the window's copy equals the files, and that an undo restores them. */
function refactor(makeEdits, inspect) {
  const workspace = openWorkspace(tempProject(FILES))
  const before = workspace.project
  const edits = makeEdits(before)
  workspace.save(edits)
  expect(workspace.project).toEqual(applyEdits(before, edits))
  expect(workspace.project.problems).toEqual([])
  inspect(workspace.project, workspace.dir)
  workspace.save(invert(edits))
  expect(workspace.project).toEqual(before)
  expect(read(workspace.dir, 'tools/add.yaml')).toContain('# Kept.')
  expect(read(workspace.dir, 'cases/all.yaml')).toContain('# Kept too.')
}

test('renaming a tool moves its files, and every reference follows', () =>
  refactor(
    (project) => renameTool(project, 'add', 'sum'),
    ({ variants }, dir) => {
      expect(readdirSync(join(dir, 'tools')).sort()).toEqual(['other.yaml', 'sum.ts', 'sum.yaml'])
      expect(read(dir, 'tools/sum.yaml')).toBe(FILES['tools/add.yaml'].replaceAll('add', 'sum'))
      expect(read(dir, 'cases/all.yaml')).toBe(FILES['cases/all.yaml'].replaceAll('add', 'sum'))
      expect(Object.keys(variants.brief.tools)).toEqual(['sum'])
    },
  ))

test('a name worded apart from the ID stays through a rename', () =>
  refactor(
    (project) => renameTool(project, 'other', 'another'),
    ({ tools }) => expect(tools.another.name).toBe('shown_name'),
  ))

test('a duplicate gets code of its own', () =>
  refactor(
    (project) => copyTool(project, 'add', 'add_copy'),
    ({ tools, sources }) =>
      expect([tools.add_copy.code, sources['tools/add_copy.ts']]).toEqual(['./add_copy.ts', FILES['tools/add.ts']]),
  ))

test('deleting a tool takes the cases that expect it, and its other mentions', () =>
  refactor(
    (project) => deleteTool(project, 'add'),
    ({ suites }, dir) => {
      expect(suites.all).toEqual([{ id: 'offers', input: 'Hello', tools: ['other'], fixtures: {} }])
      expect(readdirSync(join(dir, 'tools'))).toEqual(['other.yaml'])
    },
  ))

test('cases and fixtures follow a renamed argument', () =>
  refactor(
    (project) => moveParameter(project, 'add', { from: ['a'], to: 'left' }),
    (_, dir) => expect(read(dir, 'cases/all.yaml')).toBe(FILES['cases/all.yaml'].replaceAll('{ a: 1 }', '{ left: 1 }')),
  ))

test('matchers, HTTP placeholders and variants follow a renamed argument too', () => {
  const files = {
    'tools/find.yaml':
      'parameters: { type: object, properties: { term: { type: string } } }\nhttp: { url: "https://example.com/{{args.term}}" }\n',
    'variants/brief.yaml':
      'tools:\n  find:\n    parameters: { properties: { term: { description: Words } } }\n    renameArgs: { term: q }\n',
    'cases/all.yaml':
      '- id: either\n  input: Find it\n  expect: { calls: [{ tool: find, args: { $oneOf: [{ term: a }, { term: b }] } }] }\n',
  }
  const workspace = openWorkspace(tempProject(files))
  workspace.save(moveParameter(workspace.project, 'find', { from: ['term'], to: 'query' }))
  for (const [path, text] of Object.entries(files))
    expect(read(workspace.dir, path)).toBe(text.replaceAll('term', 'query'))
})

test('a rename that is applied twice, as after a crash, leaves one case', () => {
  const workspace = openWorkspace(tempProject(FILES))
  const edit = caseEdit(workspace.project, 'alone', { ...workspace.project.suites.all[2], id: 'renamed' })
  workspace.save([edit])
  workspace.save([edit])
  expect(applyEdits(workspace.project, [edit]).suites.all.map(({ id }) => id)).toEqual(['expects', 'offers', 'renamed'])
})

test('keystrokes in one item join into one edit, and edits of two items do not', () => {
  const { project } = openWorkspace(tempProject(FILES))
  const first = toolEdit(project, 'other', { name: 'a' })
  const typed = applyEdits(project, [first])
  expect(joinEdits([first], [toolEdit(typed, 'other', { name: 'ab' })])).toEqual([
    toolEdit(project, 'other', { name: 'ab' }),
  ])
  expect(joinEdits([first], [toolEdit(typed, 'add', { name: 'ab' })])).toBeUndefined()
})

test('a reload keeps the objects that did not change, and sees a change of key order', () => {
  const { project } = openWorkspace(tempProject(FILES))
  const next = structuredClone(project)
  next.tools.add = Object.fromEntries(Object.entries(next.tools.add).toReversed())
  const merged = reuseEqualParts(project, next)
  expect(merged.suites).toBe(project.suites)
  expect(merged.tools.other).toBe(project.tools.other)
  expect(merged.tools.add).toBe(next.tools.add)
})

test('a reload keeps the links and what their sources changed', () => {
  const { project } = openWorkspace(tempProject(FILES))
  const next = { ...project, links: { app: { from: 'app.ts' } }, sourceChanges: { removed: ['add'] } }
  expect(reuseEqualParts(project, next)).toEqual(next)
})
