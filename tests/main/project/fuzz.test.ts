import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parse, stringify } from 'yaml'
import { ProjectFolder } from '#main/project/folder'
import { ProjectWriter } from '#main/project/writer'
import { parseYaml } from '#main/project/yaml-read'
import { updateYaml } from '#main/project/yaml-write'
import { UserError } from '#shared/errors'
import { newCaseEdit } from '#shared/format/edits'
import { allCases } from '#shared/format/project'
import { applyVariant } from '#shared/runs/applied-variant'
import { fuzzing, mutatedText, mutatedValue } from '../../support/mutate'
import { tempProject, weatherTool, writeFiles } from '../../support/project'

const FILES = {
  'callsheet.yaml': `version: 1 # the format
models:
  local: { model: m, baseUrl: "http://127.0.0.1/v1", headers: { a: b } }
mcpServers:
  s: { command: c, args: [a] }
defaults: { model: local }
`,
  'tools/w.yaml': `# A tool.\n${stringify(weatherTool)}`,
  'variants/v.yaml': `system: |
  Two
  lines.
tools:
  w:
    parameters: { properties: { city: &city { description: 城市 }, town: *city } }
    renameArgs: { city: place }
`,
  'cases/s.yaml': `# A suite.

- id: one
  input: "Beijing?"
  fixtures: { w: [{ result: 1 }] }
  expect:
    calls:
      - { tool: w, args: { city: { $regex: a, $flags: i } } }
# The second.
- id: two
  messages: [{ role: user, content: Hi }]
  expect: [{ calls: [] }, { answer: { $oneOf: [a] } }]
`,
}

test.each(Object.entries(FILES))('a damaged %s ends in a project with its problems, or a clear error', (file, text) => {
  const dir = tempProject(FILES)
  expect(new ProjectFolder(dir).project.problems).toEqual([])
  const texts = fc.oneof(
    mutatedText(text),
    mutatedValue(parse(text)).map((value) => JSON.stringify(value, null, 1)),
  )
  const property = fc.property(texts, (damaged) => {
    writeFiles(dir, { [file]: damaged })
    try {
      const folder = new ProjectFolder(dir)
      const { project } = folder
      for (const { line, message } of project.problems) {
        expect(line).toBeGreaterThan(0)
        expect(message).not.toMatch(/Cannot read properties|is not a function|Cannot convert|\[object/)
      }
      for (const name of Object.keys(project.variants)) applyVariant(project, name)
      if (!file.startsWith('cases/')) return
      // Whatever the suite holds, adding a case loses none of the others.
      const added = { id: 'added', input: 'New' }
      new ProjectWriter(folder).save([newCaseEdit('s', added)])
      expect(allCases(folder.project)).toEqual([...allCases(project), added])
    } catch (error) {
      if (!(error instanceof UserError)) throw error
    }
  })
  fc.assert(property, fuzzing(120))
})

test.each(Object.entries(FILES))('any value saved over %s reads back as it was', (_, text) => {
  const property = fc.property(mutatedValue(parse(text)), (value) => {
    expect(JSON.stringify(parseYaml(updateYaml(text, value)))).toBe(JSON.stringify({ value }))
  })
  fc.assert(property, fuzzing(80))
})
