import { existsSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { fromZod, toZod, zodView } from '#main/export/zod/convert'
import { tempDir, weatherTool } from '../../support/project'
import { parameters } from './support/arbitraries'

const withValue = (value: unknown, more = {}) => ({
  type: 'object',
  properties: { value },
  required: ['value'],
  ...more,
})

describe('a schema as Zod', () => {
  test('reads as a person would write it', async () => {
    expect(await zodView(weatherTool.parameters)).toEqual({
      source: `const schema = z.object({
  city: z.string().meta({ examples: ["Beijing", "Shanghai"] }),
  unit: z.enum(["celsius", "fahrenheit"]).default("celsius"),
});
`,
    })
  })

  test.each([
    [{ type: 'integer', minimum: 1 }, 'z.int().min(1)'],
    [{ type: ['string', 'null'], maxLength: 3 }, 'z.string().max(3).nullable()'],
    [{ anyOf: [{ type: 'string' }, { type: 'null' }] }, 'z.union([z.string(), z.null()])'],
    [{ oneOf: [{ type: 'string' }, { type: 'number' }] }, 'z.xor([z.string(), z.number()])'],
    [{ type: 'string', pattern: '^a/b$' }, 'z.string().meta({ pattern: "^a/b$" })'],
    [{ type: 'object', properties: {}, additionalProperties: false }, 'z.strictObject('],
    [{ $ref: '#/$defs/Point' }, 'const pointSchema = z.number()'],
  ])('has words for %j', (node, code) => {
    expect(toZod(withValue(node, '$ref' in node ? { $defs: { Point: { type: 'number' } } } : {}))).toEqual({
      source: expect.stringContaining(code),
    })
  })

  test.each([
    [withValue({ not: { type: 'null' } }), 'it uses `not` at `properties.value`'],
    [
      withValue({ $ref: '#/$defs/Tree' }, { $defs: { Tree: { type: 'array', items: { $ref: '#/$defs/Tree' } } } }),
      'it refers to itself',
    ],
    [withValue({}, { $defs: { Unused: {} } }), 'Zod would send another `$defs`'],
    [{ properties: {} }, 'its root does not have the type `object`'],
  ])('says why it cannot have %j', (schema, reason) => {
    expect(toZod(schema)).toEqual({ reason: expect.stringContaining(reason) })
  })

  test('pasted back unchanged, leaves the schema as it was to the byte', async () => {
    const property = fc.asyncProperty(parameters, async (schema) => {
      const view = await zodView(schema)
      fc.pre('source' in view)
      expect(JSON.stringify(fromZod(view.source, schema).parameters)).toBe(JSON.stringify(schema))
    })
    await fc.assert(property, { seed: 5, numRuns: 60 })
  })
})

describe('pasted Zod', () => {
  const CITY = { type: 'object', properties: { city: { type: 'string', description: 'A city' } }, required: ['city'] }

  test.each([
    "z.object({ city: z.string().describe('A city') })",
    '{ city: z.string().describe(`A ${"ci" + "ty"}`) }',
    "import { z } from 'zod'\nconst base = z.object({ city: z.string().describe('A city'), n: z.number() })\nexport default base.omit({ n: true })",
    "const city = z.string().describe('A city')\nexport const Input = z.object({ ...z.object({ city }).shape })\ntype Input = z.infer<typeof Input>",
    "export const t = tool(async ({ city }) => fetch(city), { name: 'a', schema: z.object({ city: z.string().describe('A city') }) })",
  ])('is read from %s', (source) => {
    expect(JSON.stringify(fromZod(source).parameters)).toBe(JSON.stringify(CITY))
  })

  test('keeps null among the choices of a nullable enum', () => {
    expect(fromZod("z.object({ value: z.enum(['a']).nullable() })").parameters).toEqual(
      withValue({ anyOf: [{ type: 'string', enum: ['a'] }, { type: 'null' }] }),
    )
  })

  test('is never run, and says what it passed over', () => {
    const marker = join(tempDir(), 'ran')
    const write = `process.getBuiltinModule('fs').writeFileSync(${JSON.stringify(marker)}, '')`
    const { parameters: read, notes } = fromZod(
      `${write}\nz.object({ value: z.string().refine((${write}, () => true)) })`,
    )
    expect(read).toEqual(withValue({ type: 'string' }))
    expect(notes).toEqual([expect.stringContaining('`.refine()` was left out')])
    for (const value of [
      `z.string().default(() => ${write})`,
      `z.lazy(() => ${write})`,
      `z.string().constructor.constructor(${JSON.stringify(write)})()`,
    ]) {
      expect(() => fromZod(`z.object({ value: ${value} })`)).toThrow(/^Line 1: /)
    }
    expect(existsSync(marker)).toBe(false)
  })

  const doubling = Array.from({ length: 40 }, (_, n) => `const a${n + 1} = z.object({ x: a${n}, y: a${n} })`).join('\n')
  test.each([
    ['', 'There is no schema yet'],
    ['z.object({\n  a: z.string(', 'Line 2: Unexpected token'],
    ['z.string()', 'The parameters must be an object'],
    ['42', 'There is no schema yet'],
    ['z.object({ a: Address })', '`Address` is not defined here'],
    ['z.object({ a: z.date() })', '`z.date()` has no form in JSON Schema'],
    ['z.object({ a: z.string().regex(/a/i) })', 'A JSON Schema pattern has no flags'],
    ['z.object({ a: z.string().parse(1) })', '`.parse()` is not a method'],
    ['z.object({ a: 1 })', 'Zod'],
    ['const a = z.object({ a })', '`a` refers to itself'],
    [`const a0 = z.string()\n${doubling}`, 'The schema is too large'],
  ])('names what is wrong with sample %#', (source, message) => {
    expect(() => fromZod(source)).toThrow(
      expect.objectContaining({ name: 'UserError', message: expect.stringContaining(message) }),
    )
  })
})
