import { Validator } from '@cfworker/json-schema'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { fileSchemas } from '#shared/api/file-schemas'
import { ROOT } from '../support/cli'
import { read } from '../support/project'

const errorsOf = (kind, value) => new Validator(fileSchemas()[kind], '7').validate(value).errors

test.each(Object.entries(fileSchemas()))(
  'schemas/%s.schema.json is current (npm run schemas writes it)',
  (kind, schema) =>
    expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot(join(ROOT, `schemas/${kind}.schema.json`)),
)

test('the examples’ files are valid', () => {
  const files = readdirSync(join(ROOT, 'examples'), { recursive: true }).filter((file) =>
    /(callsheet|(tools|cases|variants).[\w-]+)\.yaml$/.test(file),
  )
  expect(files.length).toBeGreaterThan(10)
  for (const file of files) {
    const kind = { tools: 'tool', cases: 'cases', variants: 'variant' }[file.split(/[\\/]/)[1]] ?? 'callsheet'
    expect(errorsOf(kind, parse(read(ROOT, `examples/${file}`))), file).toEqual([])
  }
  expect(errorsOf('tool', { http: { method: 'post', url: 'x', errors: { 404: 'None.' } } })).toEqual([])
})

test.each([
  ['callsheet', {}],
  ['callsheet', { version: 1, lint: { off: ['no-such-rule'] } }],
  ['tool', { descripton: 'x' }],
  ['tool', { parameters: [] }],
  ['cases', [{ input: 'No ID' }]],
  ['variant', { routing: 'other' }],
])('the schema of %s refuses %j', (kind, value) => expect(errorsOf(kind, value)).not.toEqual([]))
