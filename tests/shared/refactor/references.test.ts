import { expect, test } from 'vitest'
import { fixProject, lintProject } from '#main/lint/lint'
import { applyEdits, caseEdit, invert, newCaseEdit, toolEdit } from '#shared/format/edits'
import { planImport } from '#shared/import/plan'
import { mapValues, withValueAt } from '#shared/json'
import { detectMoves } from '#shared/refactor/detect'
import { rebaseEdits, replayEdits } from '#shared/refactor/merge'
import { changeTool, deleteTool, moveParameter, renameTool } from '#shared/refactor/refactor'
import { openWorkspace, runProject } from '../../support/engine'
import { read, tempProject } from '../../support/project'

const FILES = {
  'tools/book.yaml': `name: book
description: Books.
parameters:
  type: object
  properties:
    city: { type: string }
    rooms:
      type: array
      items: { type: object, properties: { beds: { type: integer } }, required: [beds], examples: [{ beds: 1 }] }
  required: [city, rooms]
fixtures:
  - { when: { rooms: { $contains: { beds: 3 } } }, result: full }
  - { when: { city: 北京 }, result: booked }
`,
  'tools/web.yaml': `parameters: { type: object, properties: { where: { type: array, items: { properties: { town: {} } } } } }
http: { url: "http://127.0.0.1/{{ args.where[0].town }}/{{args.town}}" }
`,
  'variants/brief.yaml':
    'tools:\n  book:\n    parameters: { properties: { rooms: { items: { properties: { beds: { description: Count } } } } } }\n',
  'cases/all.yaml': `- id: again
  messages:
    - { role: user, content: One }
    - role: assistant
      tool_calls: [{ id: c, function: { name: book, arguments: '{"city":"上海","rooms":[{"beds":1}]}' } }]
    - { role: tool, tool_call_id: c, name: book, content: done }
    - { role: user, content: Two }
  expect:
    calls: [{ tool: book, args: { city: 北京, rooms: { $unordered: [{ beds: 2 }] } }, result: booked }]
  script:
    - calls: [{ tool: book, args: { city: 北京, rooms: [{ beds: 2 }] } }]
    - text: Done
`,
}

async function expectFollowed(makeEdits, from, to) {
  const workspace = openWorkspace(tempProject(FILES))
  workspace.save(makeEdits(workspace.project))
  for (const path of ['cases/all.yaml', 'variants/brief.yaml'])
    expect(read(workspace.dir, path)).toBe(FILES[path].replaceAll(from, to))
  const { record } = await runProject(workspace.dir, { models: ['script'] })
  expect(record.summary).toMatchObject({ passed: 1 })
  return workspace
}

test('earlier turns follow a renamed tool', () =>
  expectFollowed((project) => renameTool(project, 'book', 'reserve'), /\bbook\b/g, 'reserve'))

test('earlier turns follow a reworded name', () =>
  expectFollowed(
    (project) => changeTool(project, 'book', { ...project.tools.book, name: 'reserve' }),
    'name: book',
    'name: reserve',
  ))

test('everything follows a parameter inside a list', async () => {
  const move = (project) => moveParameter(project, 'book', { from: ['rooms', 'beds'], to: 'size' })
  const workspace = await expectFollowed(move, 'beds', 'size')
  expect(read(workspace.dir, 'tools/book.yaml')).toBe(FILES['tools/book.yaml'].replaceAll('beds', 'size'))
  const [{ after }] = moveParameter(workspace.project, 'web', { from: ['where', 'town'], to: 'city' })
  expect(after.http.url).toBe('http://127.0.0.1/{{ args.where[0].city }}/{{args.town}}')
})

test('a removed parameter leaves its cases able to pass, and its fixture shadows no other', async () => {
  const workspace = openWorkspace(tempProject(FILES))
  workspace.save(moveParameter(workspace.project, 'book', { from: ['rooms'], to: null }))
  expect(read(workspace.dir, 'cases/all.yaml') + read(workspace.dir, 'variants/brief.yaml')).not.toContain('rooms')
  expect(workspace.project.tools.book.fixtures.map(({ result }) => result)).toEqual(['booked', 'full'])
  expect((await runProject(workspace.dir, { models: ['script'] })).record.summary).toMatchObject({ passed: 1 })
})

test('a parameter removed by hand makes an error that names it, and no failure of the model', async () => {
  const dir = tempProject({
    ...FILES,
    'tools/book.yaml':
      'parameters: { type: object, properties: { city: {}, rooms: { items: { properties: { size: {} } } } } }',
    'cases/all.yaml': FILES['cases/all.yaml'].replace('rooms: [{ beds: 2 }]', 'rooms: [{}]'),
  })
  const { record } = await runProject(dir, { models: ['script'] })
  expect(record.summary).toMatchObject({ failed: 0, errored: 1 })
  expect(lintProject(openWorkspace(dir).project).map(({ message }) => message)).toContain(
    'The case can never pass: `book` has no parameter `rooms[0].beds`.',
  )
})

test.each([
  ['a narrowed enum', 'city: { type: string }', 'city: { enum: [上海] }', 'never allows `city`'],
  ['a new required parameter', 'required: [city, rooms]', 'required: [city, rooms, date]', 'requires `date`'],
])('%s that no call can meet is an error too', async (_, before, after, reason) => {
  const dir = tempProject({ ...FILES, 'tools/book.yaml': FILES['tools/book.yaml'].replace(before, after) })
  const { trial } = await runProject(dir, { models: ['script'] })
  expect(trial).toMatchObject({ status: 'error', message: expect.stringContaining(reason) })
})

test('earlier turns follow a quick fix of the name', () => {
  const files = mapValues(FILES, (text) => text.replaceAll('name: book', 'name: book.room'))
  const workspace = openWorkspace(tempProject(files))
  workspace.save(fixProject(workspace.project).edits)
  expect(workspace.project.suites.all[0].messages[1].tool_calls[0].function.name).toBe('book_room')
})

test('a renamed MCP tool still calls the same tool of its server', () => {
  const { project } = openWorkspace(tempProject({ 'tools/echo.yaml': { mcp: { server: 's' } } }))
  expect(applyEdits(project, renameTool(project, 'echo', 'say')).tools.say.mcp).toEqual({ server: 's', tool: 'echo' })
})

test('cases follow a tool that an import replaces', () => {
  const { project } = openWorkspace(tempProject(FILES))
  const [{ after }] = moveParameter(project, 'book', { from: ['city'], to: 'place' })
  const found = { format: 'openai', tools: { book: { parameters: after.parameters } }, cases: [], bad: [], notes: [] }
  const { tools, suites } = applyEdits(project, planImport(project, found, { suite: 'x', onClash: 'replace' }).edits)
  expect([tools.book.fixtures[1].when, suites.all[0].expect.calls[0].args.place]).toEqual([{ place: '北京' }, '北京'])
})

test('renames are told from removals, also behind a $ref', () => {
  const object = (properties) => ({ type: 'object', properties })
  const [text, number] = [{ type: 'string' }, { type: 'number' }]
  expect(detectMoves(object({ a: text, b: text }), object({ c: text, d: number }))).toEqual([
    { from: ['a'], to: 'c' },
    { from: ['b'], to: null },
  ])
  const referring = (key) => ({
    ...object({ at: { anyOf: [{ $ref: '#/$defs/Place' }, { type: 'null' }] } }),
    $defs: { Place: object({ [key]: text }) },
  })
  expect(detectMoves(referring('town'), referring('city'))).toEqual([{ from: ['at', 'town'], to: 'city' }])
  const replaced = [[{ args: { unit: 'f' } }, { args: { lang: 'en' } }]]
  expect(detectMoves(object({ unit: text }), object({ lang: text }), replaced)).toEqual([{ from: ['unit'], to: null }])
})

function undoAfter(step, ...later) {
  const { project } = openWorkspace(tempProject(FILES))
  const edits = step(project)
  const then = applyEdits(project, edits)
  const now = later.reduce((current, make) => applyEdits(current, make(current)), then)
  const undo = replayEdits(then, now, invert(edits))
  return { now, conflicts: undo.conflicts, project: applyEdits(now, undo.edits) }
}
const setInBook = (path, value) => (project) => [
  toolEdit(project, 'book', withValueAt(project.tools.book, path, value)),
]
const deleteCase = (project) => [caseEdit(project, 'again', null)]

test('an undo keeps what was changed since, or else is refused', () => {
  const kept = undoAfter(setInBook(['description'], 'Mine.'), setInBook(['category'], 'theirs'))
  expect([kept.conflicts, kept.project.tools.book]).toMatchObject([[], { description: 'Books.', category: 'theirs' }])
  expect(undoAfter(setInBook(['description'], 'Mine.'), setInBook(['description'], 'Theirs.')).conflicts).toEqual([
    'tools/book.yaml',
  ])
  expect(undoAfter(deleteCase, (project) => deleteTool(project, 'book')).conflicts).toEqual(['cases/all.yaml'])
})

test('a case that an undo brings back follows the renames made since', () => {
  const { project, conflicts } = undoAfter(
    deleteCase,
    (now) => renameTool(now, 'book', 'reserve'),
    (now) => [toolEdit(now, 'web', null)],
  )
  expect(conflicts).toEqual([])
  expect(project.suites.all[0].expect.calls[0].tool).toBe('reserve')
  const moved = undoAfter(deleteCase, (now) => moveParameter(now, 'book', { from: ['city'], to: 'place' }))
  expect(moved.project.suites.all[0].expect.calls[0].args.place).toBe('北京')
})

test('a case written after a rename follows its undo', () => {
  const { project } = undoAfter(
    (now) => renameTool(now, 'book', 'reserve'),
    () => [newCaseEdit('all', { id: 'new', call: { tool: 'reserve' } })],
  )
  expect(Object.keys(project.tools).sort()).toEqual(['book', 'web'])
  expect(project.suites.all[1].call.tool).toBe('book')
})

test('two editors who each add a required parameter both keep theirs', () => {
  const { project } = openWorkspace(tempProject(FILES))
  const adding = (key) => {
    const { properties, required } = project.tools.book.parameters
    const parameters = { type: 'object', properties: { ...properties, [key]: {} }, required: [...required, key] }
    return setInBook(['parameters'], parameters)(project)
  }
  const { edits, conflicts } = rebaseEdits(applyEdits(project, adding('theirs')), adding('mine'))
  expect(conflicts).toEqual([])
  expect(edits[0].after.parameters.required).toEqual(['city', 'rooms', 'mine', 'theirs'])
  expect(Object.keys(edits[0].after.parameters.properties).sort()).toEqual(['city', 'mine', 'rooms', 'theirs'])
})
