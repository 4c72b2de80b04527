import fc from 'fast-check'

const AWKWARD = [
  '`',
  '${x}',
  '*/',
  '/*',
  '"""',
  "'''",
  '\\',
  '\\n',
  '\n',
  '\r\n',
  '\t',
  '\0',
  '\u2028',
  '\u202e',
  '😀',
  '天气',
  '"',
  "'",
  ' ',
  '{x}',
  '#',
  'plain words',
]
export const awkwardText = fc.array(fc.constantFrom(...AWKWARD), { maxLength: 6 }).map((parts) => parts.join(''))

/** Reserved words, the export's own names, and groups that are one identifier once made legal. */
export const AWKWARD_IDS =
  `class default import await None def lambda index agent tools support tool schema parameters args z
  json typing get_weather get-weather get.weather getWeather 2fa _ 天气 查询-天气 a.test types.d handle str GetWeatherTool`.split(
    /\s+/,
  )

const key = fc.constantFrom(
  ...`city class from default None self config run_manager args kwargs callbacks schema json copy model_config model_name _private
    a-b a_b aB a.b 1 2x 城市 😀 title description type properties required items id list Args class_ $filter constructor toString`.split(
    /\s+/,
  ),
  'a b',
  '*/',
  '"""',
)

type Schema = Record<string, unknown>
const record = (
  required: Record<string, fc.Arbitrary<unknown>>,
  optional: Record<string, fc.Arbitrary<unknown>> = {},
) =>
  fc
    .tuple(
      fc.record(required),
      ...Object.entries(optional).map(([name, value]) =>
        fc.oneof({ arbitrary: fc.constant({}), weight: 3 }, fc.record({ [name]: value })),
      ),
    )
    .map((parts): Schema => Object.assign({}, ...parts))
const type = (name: unknown) => ({ type: fc.constant(name) })

const TEXTS = [
  '',
  'a',
  'b',
  'abc',
  'a/b',
  '123',
  '123\n',
  '１２３',
  '😀😀',
  'Éa',
  '2024-02-29',
  '2023-02-29',
  'a@b.co',
  '2024-01-02T03:04:05Z',
  'https://a.b/c?d',
]
const NUMBERS = [0, 1, -1, 2, 3, 10, 0.3, 2.5, 1e21]
const scalar = fc.constantFrom<unknown>(...TEXTS, ...NUMBERS, true, false, null)
const anyValue = fc.oneof({ arbitrary: scalar, weight: 4 }, fc.constantFrom([], ['a'], [1, 1], {}, { title: 'x' }))
const small = fc.integer({ min: 0, max: 3 })
const bounds = { minimum: fc.constantFrom(0, 1, 0.5), maximum: fc.constantFrom(3, 10, Number.MAX_SAFE_INTEGER) }
const pattern = fc.constantFrom('^\\d+$', '^a/b$', '^[^b]*$', '\\w', '^\\p{Lu}', '^.{2}$', '^(?<x>a)(?!b)', '^[-+*/a]$')

const leaf = fc.oneof(
  record(type('string'), {
    minLength: small,
    maxLength: small,
    pattern,
    format: fc.constantFrom('date', 'date-time', 'email', 'uri', 'other'),
  }),
  record({
    ...type('string'),
    enum: fc.uniqueArray(fc.oneof(fc.constantFrom('a', 'b', '123'), awkwardText), { minLength: 1, maxLength: 3 }),
  }),
  record({ ...type('string'), enum: fc.constantFrom(['a', 'b'], ['b', 'a']) }),
  record(type('integer'), { ...bounds, exclusiveMinimum: small, multipleOf: fc.constant(2) }),
  record(type('number'), { ...bounds, exclusiveMaximum: small, multipleOf: fc.constant(0.1) }),
  record(type('boolean')),
  fc.constantFrom<Schema>(
    {},
    { type: 'object' },
    { type: 'object', additionalProperties: true },
    { type: 'array' },
    { type: ['string', 'null'] },
    { type: ['integer', 'null'], minimum: 1 },
    { type: ['string', 'number'] },
    { type: 'integer', enum: [1, 2, 3] },
    { enum: ['a', 1, null] },
    { const: 'a' },
    { type: 'string', const: 'b' },
    { anyOf: [{ type: 'string' }, { type: 'null' }] },
    { anyOf: [{ type: 'integer' }, { type: 'string' }] },
    { anyOf: [{ type: 'string' }, { type: 'integer' }] },
  ),
)

function objectOf(child: fc.Arbitrary<Schema>) {
  const properties = fc.uniqueArray(fc.tuple(key, child), { selector: ([name]) => name, maxLength: 4 })
  return properties.chain((entries) =>
    record(
      { ...type('object'), properties: fc.constant(Object.fromEntries(entries)) },
      { additionalProperties: fc.constantFrom(false, false, true, { type: 'integer' }) },
    ).chain((schema) =>
      fc
        .option(fc.shuffledSubarray(entries.map(([name]) => name)))
        .map((required) => (required ? { ...schema, required } : schema)),
    ),
  )
}

function node(depth: number): fc.Arbitrary<Schema> {
  const child = depth > 0 ? node(depth - 1) : undefined
  const shape = !child
    ? leaf
    : fc.oneof(
        { arbitrary: leaf, weight: 16 },
        { arbitrary: objectOf(child), weight: 4 },
        {
          arbitrary: record({ ...type('array'), items: child }, { minItems: small, uniqueItems: fc.constant(true) }),
          weight: 4,
        },
        record({ ...type('object'), additionalProperties: child }),
        record({ anyOf: fc.tuple(child, fc.constant({ type: 'null' })) }),
        fc.tuple(fc.constantFrom('oneOf', 'allOf'), child, leaf).map(([keyword, ...parts]) => ({ [keyword]: parts })),
        fc.constantFrom(
          { $ref: '#/$defs/Point' },
          { $ref: '#/$defs/Point' },
          { $ref: '#' },
          { not: { type: 'null' } },
          { type: 'array', prefixItems: [{ type: 'string' }] },
        ),
      )
  const annotations = record(
    {},
    {
      description: awkwardText,
      default: anyValue,
      title: awkwardText,
      examples: fc.constant(['a']),
      'x-note': anyValue,
    },
  )
  return fc.tuple(shape, annotations).map(([schema, notes]) => ({ ...schema, ...notes }))
}

const POINT = {
  type: 'object',
  properties: { x: { type: 'number' }, y: { type: 'number', default: 0 } },
  required: ['x'],
}

export const parameters = fc
  .tuple(
    objectOf(node(2)),
    record(
      {},
      { description: awkwardText, title: awkwardText, $schema: fc.constant('http://json-schema.org/draft-07/schema#') },
    ),
  )
  .map(([schema, notes]): Schema => ({
    ...schema,
    ...notes,
    ...(JSON.stringify(schema).includes('#/$defs/') && { $defs: { Point: POINT } }),
  }))

/** Values that mostly have the right shape, so that the schema's finer rules decide. */
export function valuesFor(schema: Schema, isRoot = true): fc.Arbitrary<unknown> {
  const inner = (child: unknown) => valuesFor((child ?? {}) as Schema, false)
  const shaped = (): fc.Arbitrary<unknown> => {
    if (schema.$ref) return schema.$ref === '#' ? fc.constant({}) : inner(POINT)
    const branches = (schema.anyOf ?? schema.oneOf ?? schema.allOf) as Schema[] | undefined
    if (branches) return fc.oneof(...branches.map(inner))
    if (schema.enum) return fc.constantFrom(...(schema.enum as unknown[]))
    if (schema.properties) {
      const members = Object.entries(schema.properties).map(([name, child]) => [name, inner(child)])
      const listed = fc.record(Object.fromEntries(members), { requiredKeys: (schema.required ?? []) as string[] })
      return fc
        .tuple(listed, fc.constantFrom({}, {}, {}, { extra: 1 }, { extra: 'a' }, { class_: 1 }))
        .map(([known, extra]) => ({ ...extra, ...known }))
    }
    if (schema.type === 'array') return fc.array(inner(schema.items), { maxLength: 3 })
    if (schema.type === 'object')
      return fc.record({
        any: inner(typeof schema.additionalProperties === 'object' ? schema.additionalProperties : {}),
      })
    if (schema.type === 'string') return fc.constantFrom(...TEXTS)
    return schema.type === 'boolean' ? fc.boolean() : schema.type ? fc.constantFrom(...NUMBERS) : anyValue
  }
  return isRoot ? shaped() : fc.oneof({ arbitrary: shaped(), weight: 8 }, anyValue)
}
