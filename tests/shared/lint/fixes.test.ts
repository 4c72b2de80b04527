import { expect, test } from 'vitest'
import { valueAt } from '#shared/json'
import { applyFix } from '#shared/lint/finding'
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
  ['invalid-default', parameter('n', { type: 'string', default: null }), at('n'), { type: 'string' }],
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
  ['values-only-in-prose', text('kind', "Either 'a' or 'b'. Defaults to 'all'.")],
  ['invalid-default', parameter('unit', { ...UNIT, default: 'kelvin' })],
  ['strict-schema', on('anthropic-strict', tool({ parameters: closed({ labels: { type: 'object' } }) }))],
])('%s offers no fix that would lose a meaning', (rule, project) => {
  expect(findings(project, rule)).toEqual([expect.objectContaining({ fix: undefined })])
})
