import { expect, test } from 'vitest'
import { z } from 'zod'
import { draftedCase } from '#shared/draft/drafted-case'
import { argumentsOf, emptyFields, Outliner } from '#shared/draft/outline'
import { isStated } from '#shared/draft/values'
import { matches } from '#shared/matchers/match'
import { validateArguments } from '#shared/schema/validate'

const text = { type: 'string' }
const withRegion = { ...text, description: "In the format 'City, State', e.g. 'Austin, TX'." }

test.each([
  ['city', text, 'Paris, France', 'Is it warm in paris?', ['Paris', 'paris, FR'], ['Parish', 'Lyon']],
  ['city', withRegion, 'Chicago', 'Plays in Chicago', ['Chicago, IL'], ['Chicago', 'Boston, MA']],
  ['city', text, '杭州市', '杭州热吗', ['杭州', '杭州市'], ['苏州']],
  ['city', withRegion, 'New York, NY', 'Plays in New York', ['New York City, NY'], ['York, UK']],
  ['artist', text, 'The Beatles', 'songs by the beatles', ['Beatles', 'the beatles'], ['The Beat']],
  ['date', text, '2031-03-05', 'on March 5th, 2031', ['2031-03-05'], ['2031-05-03', '2030-03-05']],
  ['date', text, '2031-03-05', 'on 5 March', ['2026-03-05'], ['2026-03-06']],
  [
    'start',
    text,
    '2031-03-05T15:30:00Z',
    'March 5, 2031 at 3:30 pm',
    ['2031-03-05T15:30:00+01:00'],
    ['2031-03-05T03:30:00Z'],
  ],
  ['to', text, 'a.b@example.com', 'Mail A.B@example.com', ['A.B@example.com'], ['ab@example.com']],
  ['path', text, 'src/App.ts', 'Open src/App.ts', ['src/App.ts'], ['src/app.ts']],
  ['query', text, 'best sourdough recipes', 'Find the best sourdough recipes', ['Sourdough recipe'], ['pizza recipes']],
  [
    'text',
    text,
    'See you at 5!',
    'Send "See you at 5!" to him',
    ['see you at 5'],
    ['See you at 6!', 'Send "See you at 5!" to him'],
  ],
  [
    'body',
    text,
    'The meeting moved to room 12',
    'Tell her the meeting has moved to room 12',
    ['Our meeting has moved to Room 12.'],
    ['The meeting moved to room 112', 'Hello'],
  ],
  ['amount', { type: 'number' }, 1250.5, 'Pay $1,250.50', [1250.5], [1250, '1250.5']],
])('%s %j of %j passes other spellings, and no other value', (key, schema, value, input, right, wrong) => {
  const parameters = { type: 'object', properties: { [key]: schema, urgent: { type: 'boolean' } }, required: [key] }
  const outliner = new Outliner({ description: '', parameters }, 2, 0, '2031-01-01')
  const outline = [outliner.next(), outliner.next()][1]!
  outline.fields[0]!.value = value
  expect(isStated(outline.fields[0]!, input)).toBe(true)
  const drafted = draftedCase(
    { tools: { tool: { parameters } } },
    { kind: 'ordinary', tool: 'tool', input, outline },
    'id',
  )
  const passes = (sent, more = {}) =>
    matches(drafted.expect.calls[0].args, { [key]: sent, ...more }, { schema: parameters })
  expect([...right, ...wrong].filter((sent) => passes(sent))).toEqual(right)
  expect([false, true].filter((urgent) => passes(right[0], { urgent }))).toEqual([false])
})

test('outlines keep to unions, tuples, constants and schemas that hold themselves', () => {
  const shape = (kind, key) => ({
    type: 'object',
    properties: { kind: { const: kind }, [key]: { type: 'integer' } },
    required: ['kind', key],
  })
  const node = {
    type: 'object',
    properties: { name: text, children: { type: 'array', items: { $ref: '#/$defs/node' } } },
    required: ['name'],
  }
  const properties = {
    shape: { oneOf: [shape('circle', 'radius'), shape('square', 'side')] },
    point: { type: 'array', prefixItems: [{ type: 'number' }, { type: 'number' }] },
    tags: { type: 'array', uniqueItems: true, items: { anyOf: [{ const: 'a' }, { const: 'b' }] } },
    tree: { $ref: '#/$defs/node' },
    headers: { type: 'object' },
  }
  const parameters = { type: 'object', properties, required: ['shape', 'headers'], $defs: { node } }
  const outliner = new Outliner({ description: '', parameters }, 8, 0, '2031-01-01')
  const calls = Array.from({ length: 8 }, () => {
    const outline = outliner.next()
    for (const field of emptyFields(outline)) field.value = field.type === 'string' ? 'word' : 1
    return argumentsOf(outline)
  })
  expect(calls.flatMap((args) => validateArguments(parameters, args))).toEqual([])
  expect(new Set(calls.map((args) => args.shape.kind))).toEqual(new Set(['circle', 'square']))
  const tags = new Outliner(
    { description: '', parameters: { ...parameters, required: ['tags'] } },
    1,
    0,
    '2031-01-01',
  ).next()
  const { expect: expected } = draftedCase(
    { tools: { tool: { parameters } } },
    { tool: 'tool', input: '', outline: { ...tags, fields: tags.fields.filter(({ path }) => path[0] === 'tags') } },
    'id',
  )
  expect(matches(expected.calls[0].args.tags, argumentsOf(tags).tags.toReversed())).toBe(true)
  expect(new Set(calls.flatMap(Object.keys))).toEqual(new Set(Object.keys(properties)))
})

test.each([
  ['date-time', { type: 'string', format: 'date-time' }],
  ['time', { type: 'string', format: 'time' }],
  ['uuid', { type: 'string', format: 'uuid' }],
  ['Zod’s datetime', z.toJSONSchema(z.iso.datetime())],
  ['Zod’s uuid', z.toJSONSchema(z.uuid())],
])('a value of the form %s is valid and varies, with no help from the writer', (_, { $schema: _dialect, ...form }) => {
  const parameters = { type: 'object', properties: { start: form, end: form }, required: ['start', 'end'] }
  const outliner = new Outliner({ description: '', parameters }, 5, 0, '2031-01-01')
  const calls = Array.from({ length: 5 }, () => argumentsOf(outliner.next()))
  expect(calls.flatMap((args) => validateArguments(parameters, args))).toEqual([])
  expect(new Set(calls.map(({ start }) => start)).size).toBe(5)
  if (form.format !== 'uuid') expect(calls.filter(({ start, end }) => start >= end)).toEqual([])
})
