import { expect, test } from 'vitest'
import { ProjectFolder } from '#main/project/folder'
import { formatProblem } from '#shared/format/project'
import { tempDir, tempProject, weatherTool } from '../../support/project'

const sound = { 'tools/good.yaml': weatherTool, 'cases/good.yaml': [{ id: 'good', input: 'Hi' }] }
const open = (files: Record<string, unknown>) => new ProjectFolder(tempProject({ ...sound, ...files })).project

test.each([
  ['tools/t.yaml', 'name: t\ndescripton: x\n', '2: Unknown key `descripton`. Did you mean `description`?'],
  ['tools/t.yaml', 'http:\n  url: x\n  header: {}\n', '3: Unknown key `header`. Did you mean `headers`?'],
  [
    'tools/t.yaml',
    'http:\n  url: x\n  errors:\n    timout: x\n',
    '4: Unknown key `timout`. A key here is a status such as 404, a range such as 4XX, or one of `timeout`, `empty`, `default`. Did you mean `timeout`?',
  ],
  [
    'cases/s.yaml',
    '- id: a\n  input: A\n  expect:\n    - calls:\n        - tool: good\n        - tool: god\n',
    '6: The case `a` names the tool `god`',
  ],
  ['tools/t.yaml', 'name: t\n__proto__: 1\n', '2: Unknown key `__proto__`.'],
  ['tools/t.yaml', 'name: 7\n', '1: `name` must be text, not 7: put it in quotes.'],
  ['tools/t.yaml', 'name: t\ndescription:\n', '2: `description` has no value'],
  ['tools/t.yaml', 'timeoutMs: "500"\n', '1: `timeoutMs` must be a number, not "500": take the quotes away.'],
  ['tools/t.yaml', 'name: a\nname: b\n', '2: The key `name` is given twice.'],
  [
    'tools/t.yaml',
    'name: t\ndescription: Use it: now\n',
    '2: This is not valid YAML. Nested mappings are not allowed in compact mappings. Text that holds `: ` needs quotes.',
  ],
  ['tools/t.yaml', 'name：t\ndescription: x\n', '1: This is not valid YAML. A key is followed by a full-width colon'],
  ['tools/t.yaml', 'name:\u00a0t\ndescription: x\n', '1: This is not valid YAML. A no-break'],
  ['tools/t.yaml', 'http:\n\turl: x\n', '2: This is not valid YAML. Indent with spaces'],
  ['tools/t.yaml', 'name: t\rdescription: x\r', '1: This is not valid YAML. Save the file with LF or CRLF'],
  ['tools/t.yaml', '```yaml\nname: t\n```\n', '1: This is not valid YAML. Remove the Markdown fence'],
  ['tools/t.yaml', 'name: a\n---\nname: b\n', '2: A file holds one YAML document'],
  ['tools/t.yaml', 'http:\n  url: x\n  body: {{args.q}}\n', '3: A key must be plain text.'],
  ['tools/t.yaml', 'parameters:\n  maximum: .inf\n', '2: JSON has no number like `.inf`'],
  ['tools/t.yaml', 'description: *bold*\n', '1: No anchor above defines `*bold*`'],
  [
    'tools/t.yaml',
    'name: t\ncode: ./gone.ts\n',
    '2: There is no TypeScript, JavaScript or Python file at tools/gone.ts.',
  ],
  ['tools/t.yaml', Buffer.from('\ufeffname: t', 'utf16le'), '1: Cannot read tools/t.yaml: it is not UTF-8 text.'],
  ['tools/t.yml', 'name: t\n', '1: Only files that end in .yaml are read.'],
  ['variants', 'a file', '1: Cannot list variants: a file stands where a folder is needed.'],
  [
    'variants/v.yaml',
    'tools:\n  god: {}\n',
    '2: The variant names the tool `god`, which does not exist. Did you mean `good`?',
  ],
  ['variants/v.yaml', 'tools:\n  __proto__: 5\n', '2: `tools.__proto__` must be a mapping'],
  [
    'cases/s.yaml',
    '- id: a\n  input: A\n\n- id: b\n  input: B\n  expect:\n    answer: { $contain: x }\n',
    '7: `expect.answer.$contain` is not a matcher. Did you mean `$contains`?',
  ],
  [
    'cases/s.yaml',
    '- id: a\n  input: A\n- id: good\n  input: B\n',
    '3: The ID `good` is already used in cases/good.yaml.',
  ],
  ['cases/s.yaml', 'id: a\ninput: A\n', '1: A suite must be a list of cases'],
  ['callsheet.yaml', 'version: 1\ndefaults:\n  model: mok\n', '3: There is no model `mok`. Did you mean `mock`?'],
  ['callsheet.yaml', 'version: 1\nmodels:\n  __proto__: null\n', '3: `models.__proto__`'],
])('%s %j is reported with its line and cause, and the rest opens', (file, content, expected) => {
  const project = open({ [file]: content })
  expect(project.problems.map(formatProblem)).toEqual([expect.stringContaining(`${file}:${expected}`)])
  expect([project.tools.good, project.suites.good]).toEqual(Object.values(sound))
})

test('a case that is not YAML spoils only itself, and a broken tool is not reported again by its cases', () => {
  const project = open({
    'tools/broken.yaml': 'name: [',
    'cases/s.yaml': '- id: a\n  input: A\n- id: b\n input: B\n- id: c\n  call: { tool: broken }\n',
  })
  expect(project.suites.s!.map(({ id }) => id)).toEqual(['a', 'c'])
  expect(project.problems.map(({ file, line }) => `${file}:${line}`)).toEqual(['tools/broken.yaml:1', 'cases/s.yaml:4'])
})

test('a byte-order mark, tags and an old YAML version give plain values', () => {
  const project = open({ 'callsheet.yaml': '\ufeff%YAML 1.1\n---\nversion: 1\nnow: 2026-03-02\nname: !!binary no\n' })
  expect(project).toMatchObject({ settings: { now: '2026-03-02', name: 'no' }, problems: [] })
})

test('a folder without settings is no project', () => {
  expect(() => new ProjectFolder(tempDir())).toThrow('it has no callsheet.yaml')
})
