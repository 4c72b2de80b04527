import { toStrictJsonSchema } from 'openai/lib/transform'
import { describe, expect, test } from 'vitest'
import { lintProject } from '#main/lint/lint'
import { RULE_IDS } from '#shared/lint/rules'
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

const pair = (left, right, cases = []) => ({
  tools: { one: { description: left }, other: { description: right } },
  cases,
})
const many = (amount) => Object.fromEntries(Array.from({ length: amount }, (_, index) => [`tool_${index}`, {}]))
const calling = (args, more = {}) => ({ id: 'c', input: 'Hi', expect: { calls: [{ tool: 'subject', args }] }, ...more })

/** For each rule, projects on which it fires and projects on which it keeps quiet. */
const SAMPLES = {
  'no-purpose': {
    fires: [said(''), said('Gets data.'), said('This function processes the input.'), said('获取数据。')],
    quiet: [said(GOOD), said('查询城市的天气。')],
  },
  'repeats-name': {
    fires: [said('Gets the weather.'), said('Retrieve specific weather data'), said('查询天气', '查询天气')],
    quiet: [said('Gets the weather of one city, now.')],
  },
  'no-when-to-use': {
    fires: [said('Weather of a city. Do not use it for forecasts.'), said('查询城市的天气。不要用于预报。')],
    quiet: [said(GOOD), said('查询城市的天气。用户询问气温时使用。')],
  },
  'no-when-not': {
    fires: [said('Current weather for one city.'), said('查询城市的天气。')],
    quiet: [said(GOOD), said('Weather now. For tomorrow, use get_outlook.'), said('查询城市的天气，不支持预报。')],
  },
  'no-returns': {
    fires: [said('Books a table at a restaurant.'), said('Gets details about a star.'), said('预订餐厅座位。')],
    quiet: [said(GOOD), said('Calculates the area of a circle.'), said('预订餐厅座位，返回订单号。')],
  },
  'no-example': {
    fires: [text('city', 'Where the user is'), text('city', '用户所在的城市，如果知道')],
    quiet: [
      text('city', 'Where, e.g. Paris'),
      text('city', '城市，如北京'),
      text('city', 'Where', { examples: ['Paris'] }),
      parameter('unit', UNIT),
    ],
  },
  'vague-name': {
    fires: [said(GOOD, 'getData'), said(GOOD, 'tool_1'), text('arg1', 'A city')],
    quiet: [said(GOOD, 'get_data_plan'), text('city', 'A city'), text('data', 'The rows to plot, as CSV text')],
  },
  'similar-tools': {
    fires: [
      pair('Searches the company wiki for pages.', 'Search pages of the company wiki.'),
      pair('搜索公司内部文档。', '搜索公司的内部文档'),
    ],
    quiet: [
      pair('Adds two numbers.', 'Divides two numbers.'),
      pair('Get information on a specific loan slip in the town library.', 'Cancel a loan slip in the town library.'),
      ...[
        ['cancel_plan', 'Looks up the monthly plan of a library member by card number, and ends it.'],
        ['suspend_plan', 'Suspends the monthly plan of a library member by card number.'],
      ].map(([name, description]) => ({
        tools: {
          get_plan: { description: 'Looks up the monthly plan of a library member by card number.' },
          [name]: { description },
        },
      })),
      pair('查询镇图书馆里某位读者的借书单据。', '取消镇图书馆里某位读者的借书单据。'),
      pair(
        'Searches the company wiki for archived pages.',
        'Searches the company wiki for archived pages, as `one` does.',
      ),
      pair('Searches the company wiki.', 'Searches the company wiki.', [{ id: 'c', input: 'Hi', tools: ['one'] }]),
    ],
  },
  'unknown-parameter': {
    fires: [
      said('Weather now. Set `days` for more.'),
      said('Weather in city_name.'),
      said('查询天气，days 参数表示天数。'),
    ],
    quiet: [
      said('Weather now. Set `city` first.'),
      said('Weather now. Returns `city_name` and `wind_speed`.'),
      { tools: { ...said('Weather now. Pass `find_city` its name first.').tools, find_city: {} } },
    ],
  },
  'undescribed-parameter': {
    fires: [
      parameter('city', { type: 'string' }),
      parameter('stops', { type: 'array', items: object({ city: { type: 'string' } }) }),
    ],
    quiet: [
      tool({ parameters: object({ city: { $ref: '#/$defs/city' } }, { $defs: { city: CITY } }) }),
      tool({
        description: 'Weather now.\nArgs:\n  city: its English name',
        parameters: object({ city: { type: 'string' } }),
      }),
      tool({ parameters: object({ city: CITY }, { if: { properties: { city: { minLength: 1 } } } }) }),
    ],
  },
  'parameter-repeats-name': {
    fires: [text('company_name', 'The name of the company.'), text('城市', '城市')],
    quiet: [text('name', 'The name of the user'), parameter('unit', { ...UNIT, description: 'The unit' })],
  },
  'untyped-parameter': {
    fires: [parameter('city', { description: 'A city' })],
    quiet: [parameter('city', { anyOf: [{ type: 'string' }, { type: 'null' }] }), parameter('unit', { enum: [1, 2] })],
  },
  'no-format': {
    fires: [text('startDate', 'When the trip begins'), text('day', '出发日期')],
    quiet: [
      text('date', 'As YYYY-MM-DD'),
      text('date', 'When', { format: 'date' }),
      text('day', '出发日期，格式为年-月-日'),
    ],
  },
  'no-unit': {
    fires: [number('timeout', 'How long to wait'), number('r', '搜索半径')],
    quiet: [
      number('timeout', 'In seconds'),
      number('timeout_ms', 'How long'),
      number('r', '搜索半径，单位为米'),
      number('max_depth', 'Of the tree'),
    ],
  },
  'no-range': {
    fires: [
      number('interest_rate', 'What the bank pays'),
      number('rating', 'The least to accept'),
      number('s', '最低评分'),
    ],
    quiet: [
      number('interest_rate', 'As a decimal'),
      number('rating', 'The least', { maximum: 5 }),
      number('s', '最低评分，1 到 5'),
    ],
  },
  'no-allowed-values': {
    fires: [text('order_status', 'Which orders to show')],
    quiet: [parameter('unit', UNIT), text('unit', 'A scale, such as celsius')],
  },
  'values-only-in-prose': {
    fires: [
      text('unit', "Either 'celsius' or 'fahrenheit'."),
      text('sort', 'One of: asc, desc'),
      text('topic', '主题，可选值：作业、考试或答疑。'),
    ],
    quiet: [
      text('unit', "Either 'celsius' or 'fahrenheit'.", UNIT),
      text('kind', "Can be 'civil', 'criminal', etc."),
      text('path', 'Can be relative or absolute.'),
      text('topic', '主题，可选值：作业、考试等。'),
    ],
  },
  'contradicts-enum': {
    fires: [
      text('unit', "One of 'celsius', 'kelvin'.", UNIT),
      text('unit', "Defaults to 'Celsius'.", UNIT),
      text('unit', '取值为 celsius 或 kelvin', UNIT),
    ],
    quiet: [
      text('unit', "One of 'celsius', 'fahrenheit'.", UNIT),
      text('unit', 'Either Celsius (C) or Fahrenheit (F).', { enum: ['C', 'F'] }),
    ],
  },
  'contradicts-default': {
    fires: [
      number('limit', 'How many. Defaults to 10.', { default: 20 }),
      number('limit', '条数，默认 10。', { default: 20 }),
    ],
    quiet: [
      number('limit', 'Defaults to 10.0.', { default: 10 }),
      number('wait', 'Defaults to 5 minutes.', { default: 300 }),
    ],
  },
  'broken-schema': {
    fires: [
      parameter('city', { type: 'str' }),
      parameter('city', { $ref: '#/$defs/none' }),
      text('city', 'A city', { pattern: '(' }),
      tool({ parameters: { properties: {} } }),
      tool({ parameters: { type: 'object', properties: [], required: 'city' } }),
    ],
    quiet: [tool({}), tool({ parameters: undefined })],
  },
  'misspelt-keyword': {
    fires: [parameter('city', { type: 'string', descripton: 'A city' }), text('city', 'A city', { max_length: 9 })],
    quiet: [text('city', 'A city', { 'x-order': 1, title: 'City', example: 'Paris' }), text('descripton', 'A name')],
  },
  'impossible-value': {
    fires: [
      number('n', 'A count', { minimum: 5, maximum: 1 }),
      text('n', 'A count', { enum: [1, 2] }),
      text('n', 'A', { enum: [] }),
    ],
    quiet: [parameter('n', { type: ['integer', 'null'], enum: [1, null], minimum: 1, maximum: 1 })],
  },
  'undefined-required': {
    fires: [tool({ parameters: object({ city: CITY }, { required: ['town'] }) })],
    quiet: [tool({ parameters: object({ city: CITY }, { required: ['city'], anyOf: [{ required: ['city'] }] }) })],
  },
  'invalid-default': {
    fires: [
      parameter('unit', { ...UNIT, default: 'kelvin' }),
      tool({ parameters: object({ unit: { $ref: '#/$defs/unit', default: 'kelvin' } }, { $defs: { unit: UNIT } }) }),
    ],
    quiet: [
      parameter('unit', { ...UNIT, default: 'celsius' }),
      parameter('unit', { ...UNIT, default: null }),
      parameter('tags', { type: 'array', default: [], items: { type: 'string', default: 'a' } }),
    ],
  },
  'invalid-example': {
    fires: [
      text('code', 'A code', { pattern: '^[A-Z]{3}$', examples: ['USD', 'euro'] }),
      tool({ parameters: closed({ city: CITY }, { examples: [{}] }) }),
    ],
    quiet: [text('code', 'A code', { pattern: '^[A-Z]{3}$', examples: ['USD'] })],
  },
  'endless-pattern': {
    fires: [text('code', 'A code', { pattern: '^(a+)+$', examples: [`${'a'.repeat(60)}!`] })],
    quiet: [text('code', 'A code', { pattern: '^a+$', examples: [`${'a'.repeat(60)}!`] })],
  },
  'tool-name': {
    fires: [said(GOOD, 'math.sum'), said(GOOD, '查询天气'), said(GOOD, 'a'.repeat(65))],
    quiet: [said(GOOD, 'get-sum_2')],
  },
  'too-many-tools': {
    fires: [on('openai', { tools: many(129) }), on('gemini', { tools: many(513) })],
    quiet: [
      on('openai', { tools: many(128) }),
      on('openai', { tools: many(129), cases: [{ id: 'c', input: 'Hi', tools: ['tool_1'] }] }),
    ],
  },
  'array-without-items': {
    fires: ['openai', 'gemini'].map((provider) => on(provider, parameter('tags', { type: 'array' }))),
    quiet: [parameter('tags', { type: 'array' }), on('openai', parameter('tags', { type: 'array', items: CITY }))],
  },
  'long-description': { fires: [on('openai', said('a'.repeat(1025)))], quiet: [on('openai', said('a'.repeat(1024)))] },
  'strict-schema': {
    fires: [
      on('openai-strict', tool({})),
      on('openai-strict', tool({ parameters: closed({ site: { type: 'string', format: 'uri' } }) })),
      on('openai-strict', tool({ parameters: closed({ city: { allOf: [CITY] } }) })),
      ...[
        { $ref: '#' },
        { type: 'number', minimum: 0 },
        { type: 'string', maxLength: 9 },
        { type: 'string', format: 'color' },
        { type: 'array', items: CITY, minItems: 2 },
        { enum: [['a']] },
      ].map((value) => on('anthropic-strict', tool({ parameters: closed({ value }) }))),
    ],
    quiet: [
      on('openai', tool({})),
      on(
        'anthropic-strict',
        tool({ parameters: closed({ a: { type: 'array', items: { type: 'string', format: 'uri' }, minItems: 1 } }) }),
      ),
      on('anthropic-strict', tool({ parameters: closed({ city: CITY }, { required: [] }) })),
    ],
  },
  'root-union': {
    fires: [on('anthropic', tool({ parameters: object({ city: CITY }, { oneOf: [{ required: ['city'] }] }) }))],
    quiet: [on('anthropic', parameter('city', { oneOf: [CITY] }))],
  },
  'property-name': {
    fires: [on('anthropic', text('城市', 'A city'))],
    quiet: [text('城市', 'A city'), on('anthropic', text('a.b', 'A'))],
  },
  'unsupported-keyword': {
    fires: [
      { const: 2 },
      { type: ['string', 'null'] },
      true,
      { type: 'array', items: true },
      { type: 'string', properties: {} },
    ].map((schema) => on('gemini', parameter('v', schema))),
    quiet: [on('gemini', parameter('const', UNIT)), on('gemini', parameter('v', closed({ city: CITY })))],
  },
  'unsupported-reference': {
    fires: [
      on('kimi', tool({ parameters: object({ from: CITY, to: { $ref: '#/properties/from' } }) })),
      tool(
        { parameters: object({ to: { $ref: '#/definitions/a' } }, { definitions: { a: CITY } }) },
        { settings: { models: { k: { model: 'kimi-k2', baseUrl: 'https://api.moonshot.cn/v1' } } } },
      ),
    ],
    quiet: [on('kimi', tool({ parameters: object({ to: { $ref: '#/$defs/a' } }, { $defs: { a: CITY } }) }))],
  },
  'dropped-keyword': {
    fires: [
      on('ollama', number('days', 'How many, up to 70', { maximum: 7 })),
      ...[
        { maxLength: 3 },
        { minItems: 2 },
        { oneOf: [CITY] },
        { $ref: '#' },
        { const: 1 },
        { anyOf: [{ type: 'number', minimum: 1 }, { type: 'null' }] },
      ].map((schema) => on('ollama', parameter('v', schema))),
    ],
    quiet: [on('ollama', number('days', 'From 1-7', { minimum: 1, maximum: 7 }))],
  },
  'unsupported-pattern': {
    fires: [
      on('llama.cpp', text('zip', 'A', { pattern: '[0-9]+' })),
      on('llama.cpp', text('zip', 'A', { pattern: '^\\d+$' })),
    ],
    quiet: [on('llama.cpp', text('zip', 'A', { pattern: '^[0-9]+\\\\d$' }))],
  },
  'untested-tool': {
    fires: [tool({})],
    quiet: [tool({}, { cases: [calling()] }), tool({}, { cases: [{ id: 'c', call: { tool: 'subject' } }] })],
  },
  'no-negative-case': {
    fires: [tool({}, { cases: [calling()] })],
    quiet: [{}, tool({}, { cases: [{ id: 'c', input: 'Hi', expect: { calls: [] } }] })],
  },
  'unmeetable-expectation': {
    fires: [
      parameter('unit', UNIT, { cases: [calling({ unit: 'kelvin' })] }),
      tool({}, { cases: [calling({ city: { $min: 3 } })] }),
    ],
    quiet: [
      parameter('unit', UNIT, { cases: [calling({ unit: { $text: 'Celsius' } })] }),
      parameter('unit', { $ref: '#/x' }, { cases: [calling({ unit: 1 })] }),
    ],
  },
  'unhelpful-error': {
    fires: [
      ...['Error', 'Something went wrong (500)', '系统错误', 'x is not a function'].map((error) =>
        tool({ fixtures: [{ error }] }),
      ),
      tool({ http: { url: 'http://127.0.0.1', errors: { 404: 'Request failed.' } } }),
      tool({}, { cases: [calling({}, { fixtures: { subject: [{ error: '' }] } })] }),
    ],
    quiet: ['No such city. Try Beijing.', '没有这个城市，请用英文名。'].map((error) => tool({ fixtures: [{ error }] })),
  },
  'raw-dump': {
    fires: [Array(900).fill({ id: 1 }), JSON.stringify(Array(900).fill({ id: 1 }))].map((result) =>
      tool({ fixtures: [{ result }] }),
    ),
    quiet: [{ id: 1 }, 'Prose. '.repeat(900)].map((result) => tool({ fixtures: [{ result }] })),
  },
  'unknown-rule': {
    fires: [tool({ lint: { off: ['no-exmple'] } }), { settings: { lint: { off: ['x'] } } }],
    quiet: [tool({ lint: { off: ['no-example'] } })],
  },
}

describe.each(RULE_IDS)('%s', (rule) => {
  test.each(SAMPLES[rule].fires)('fires, %#', (project) => expect(findings(project, rule)).not.toEqual([]))
  test.each(SAMPLES[rule].quiet)('keeps quiet, %#', (project) => expect(findings(project, rule)).toEqual([]))
})

test('a well-made project has no finding at all', () => {
  const cases = [calling({ city: 'Beijing' }), { id: 'd', input: 'Hi', expect: { calls: [] } }]
  expect(lintProject(projectOf(tool({}, { cases })))).toEqual([])
})

test.each([
  closed({ city: CITY }),
  closed({ city: { anyOf: [CITY, { type: 'null' }] } }),
  closed({ city: CITY }, { required: [] }),
  closed({ city: { not: CITY } }),
  closed({ tags: { type: 'array', items: CITY, uniqueItems: true } }),
  closed({ labels: closed({}, { patternProperties: { a: CITY } }) }),
  closed({ city: CITY }, { anyOf: [closed({ city: CITY })] }),
])('strict mode agrees with OpenAI’s own SDK, %#', (parameters) => {
  const isRefused = findings(on('openai-strict', tool({ parameters })), 'strict-schema').length > 0
  const convert = expect(() => toStrictJsonSchema(parameters))
  if (isRefused) convert.toThrow()
  else convert.not.toThrow()
})
