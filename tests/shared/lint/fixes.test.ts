import { expect, test } from 'vitest'
import { fixProject } from '#main/lint/lint'
import { valueAt } from '#shared/json'
import { applyFix } from '#shared/lint/finding'
import { projectOf } from '../../support/lint'
import {
  CITY,
  closed,
  findings,
  GOOD,
  number,
  object,
  on,
  parameter,
  said,
  text,
  tool,
  UNIT,
} from '../../support/lint-samples'

const at = (name, ...keys) => ['parameters', 'properties', name, ...keys]

test.each([
  ['unknown-parameter', said('Weather in city_name, now.'), ['description'], 'Weather in city, now.'],
  [
    'undefined-required',
    tool({ parameters: object({ address: CITY }, { required: ['adress'] }) }),
    ['parameters', 'required'],
    ['address'],
  ],
  [
    'unknown-parameter',
    tool({ description: 'By `numbr`.', parameters: object({ number: CITY }) }),
    ['description'],
    'By `number`.',
  ],
  ['values-only-in-prose', text('sort', 'One of: asc, desc'), at('sort', 'enum'), ['asc', 'desc']],
  ['values-only-in-prose', text('t', '可选值：作业、考试'), at('t', 'enum'), ['作业', '考试']],
  ['contradicts-enum', text('u', "Defaults to 'Celsius'.", UNIT), at('u', 'description'), "Defaults to 'celsius'."],
  ['broken-schema', parameter('n', { type: 'float' }), at('n', 'type'), 'number'],
  ['misspelt-keyword', parameter('n', { descripton: 'A' }), at('n'), { description: 'A' }],
  [
    'impossible-value',
    parameter('n', { type: 'array', items: {}, enum: ['a'] }),
    at('n'),
    { type: 'array', items: { enum: ['a'] } },
  ],
  [
    'undefined-required',
    tool({ parameters: object({ city: CITY }, { required: ['City'] }) }),
    ['parameters', 'required'],
    ['city'],
  ],
  ['invalid-default', parameter('n', { type: 'boolean', default: 'False' }), at('n', 'default'), false],
  ['invalid-default', parameter('n', { type: 'number', default: '' }), at('n'), { type: 'number' }],
  ['misspelt-keyword', parameter('n', { type: 'string', max_length: 9 }), at('n'), { type: 'string', maxLength: 9 }],
  ['misspelt-keyword', parameter('n', { max_items: 9 }), at('n'), { maxItems: 9 }],
  ['misspelt-keyword', parameter('n', { maximun: 9 }), at('n'), { maximum: 9 }],
  ['invalid-example', parameter('n', { type: 'string', examples: [10001] }), at('n', 'examples'), ['10001']],
  ['tool-name', said(GOOD, 'math.sum'), ['name'], 'math_sum'],
  ['strict-schema', on('anthropic-strict', tool({})), ['parameters', 'additionalProperties'], false],
  ['unsupported-keyword', on('gemini', parameter('v', { const: 2 })), at('v'), { enum: [2] }],
  [
    'dropped-keyword',
    on('ollama', number('d', 'Days', { minimum: 1, default: 3 })),
    at('d', 'description'),
    'Days. At least 1. Defaults to 3.',
  ],
  ['dropped-keyword', on('ollama', number('d', '天数', { maximum: 7 })), at('d', 'description'), '天数。最大为 7。'],
  [
    'unsupported-pattern',
    on('llama.cpp', text('z', 'A', { pattern: '^\\d[\\dx]$' })),
    at('z', 'pattern'),
    '^[0-9][0-9x]$',
  ],
])('the quick fix of %s mends it, %#', (rule, project, path, value) => {
  const fixed = applyFix(project.tools.subject, findings(project, rule)[0].fix)
  expect(valueAt(fixed, path)).toEqual(value)
  expect(findings({ ...project, tools: { subject: fixed } }, rule)).toEqual([])
})

test.each([
  ['tool-name', said(GOOD, '查询天气')],
  ['tool-name', { tools: { a: { name: 'math.sum' }, math_sum: {} } }],
  ...[
    { mixLength: 3 },
    { noneOf: [] },
    { inclusiveMinimum: 1 },
    { type: 'array', max_length: 3 },
    { patterns: ['a'] },
  ].map((schema) => ['misspelt-keyword', parameter('n', schema)]),
  ...[
    ['max_stops', 'min_stops'],
    ['country', 'county'],
    ['line1', 'line2'],
    ['county', 'country'],
    ['cost', 'coast'],
  ].flatMap(([named, defined]) => [
    ['unknown-parameter', tool({ description: `Set \`${named}\` first.`, parameters: object({ [defined]: CITY }) })],
    ['undefined-required', tool({ parameters: object({ [defined]: CITY }, { required: [named] }) })],
  ]),
  ['contradicts-enum', text('sort', "Defaults to '-date'.", { enum: ['date', 'name'] })],
  ['values-only-in-prose', text('kind', "Either 'a' or 'b'. Defaults to 'all'.")],
  ['invalid-default', parameter('unit', { ...UNIT, default: 'kelvin' })],
  ['strict-schema', on('anthropic-strict', tool({ parameters: closed({ labels: { type: 'object' } }) }))],
])('%s offers no fix that would lose a meaning', (rule, project) => {
  expect(findings(project, rule)).toEqual([expect.objectContaining({ fix: undefined })])
})

test.each(["Must not be one of: 'admin', 'root'.", '不支持：甲、乙、丙'])(
  '“%s” is no list of allowed values',
  (description) => {
    expect(findings(text('role', description), 'values-only-in-prose')).toEqual([])
  },
)

test('applying all fixes applies those that were listed, and none that they bring to light', () => {
  const schema = { type: 'string', descripton: 'One of: asc, desc', max_length: 4 }
  const { edits, fixed } = fixProject(projectOf(parameter('sort', schema)))
  expect(valueAt(edits[0].after, at('sort'))).toEqual({
    type: 'string',
    description: 'One of: asc, desc',
    maxLength: 4,
  })
  expect(fixed).toBe(2)
})
