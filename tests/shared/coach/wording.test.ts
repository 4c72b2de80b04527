import fc from 'fast-check'
import { expect, test } from 'vitest'
import { splitCases } from '#shared/coach/split'
import { newVariantEdit, passagesOf, variantWith } from '#shared/coach/wording'
import { parsePointer, withValueAt } from '#shared/json'
import { overlayTool } from '#shared/runs/applied-variant'
import { openWorkspace } from '../../support/engine'
import { tempProject } from '../../support/project'

const tool = {
  description: 'Searches.',
  parameters: {
    type: 'object',
    description: 'The search.',
    properties: {
      description: { type: 'string', default: null },
      'a/b': { type: 'array', items: { properties: { properties: { description: 'Nested.' } } } },
      limit: { description: 'How many.', anyOf: [{ type: 'integer', description: 'A number.' }, { const: null }] },
    },
    $defs: { Place: { description: 'A place.' } },
  },
}

test('names every passage of a tool', () => {
  expect(passagesOf(tool).map(({ parameter, text }) => [parameter, text])).toEqual([
    [null, 'Searches.'],
    ['(arguments)', 'The search.'],
    ['description', ''],
    ['a/b', ''],
    ['a/b[].properties', 'Nested.'],
    ['limit', 'How many.'],
    ['limit #2', 'A number.'],
    ['Place', 'A place.'],
  ])
})

test('a variant changes the chosen passages and nothing else', () => {
  const paths = passagesOf(tool).map(({ path }) => path)
  fc.assert(
    fc.property(fc.dictionary(fc.constantFrom(...paths), fc.constantFrom('', 'New.')), (wording) => {
      const expected = Object.entries(wording).reduce(
        (edited, [path, text]) =>
          withValueAt(edited, parsePointer(path), path === '/description' ? text : text || undefined),
        tool,
      )
      expect(overlayTool(tool, variantWith('search', tool, wording).tools?.search)).toEqual(expected)
    }),
  )
})

test('a split loses no case, and parts neither a group nor a repeated request', () => {
  const drawn = fc.record({
    input: fc.nat(30).map(String),
    group: fc.option(fc.nat(8).map(String), { nil: undefined, freq: 2 }),
  })
  fc.assert(
    fc.property(fc.array(drawn, { maxLength: 30 }), fc.integer(), (fields, seed) => {
      const cases = fields.map((field, index) => ({ id: `case-${index}`, ...field }))
      const { working, heldOut } = splitCases(cases, 'search', seed, new Set())
      expect(working.length + heldOut.length).toBe(cases.length)
      for (const { group, input } of heldOut)
        expect(working.filter((other) => other.input === input || (group && other.group === group))).toEqual([])
    }),
  )
})

test('a new variant does not take the name of a file that has a mistake', () => {
  const workspace = openWorkspace(tempProject({ 'variants/brief.yaml': 'system: [' }))
  workspace.save([newVariantEdit(workspace.project, 'brief', { system: 'Be brief.' })])
  expect(workspace.project.variants).toEqual({ 'brief-2': { system: 'Be brief.' } })
})
