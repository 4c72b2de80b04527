import { expect, test } from 'vitest'
import { toJson } from '#shared/json-text'
import { openTools } from '../../support/bodies'
import { openWorkspace, runProject } from '../../support/engine'
import { read, tempProject } from '../../support/project'
import { startModel, startServer } from '../../support/server'

const ID = 1234567890123456789n
const toolWith = (properties: object, rest = {}) => ({ parameters: { type: 'object', properties }, ...rest })
const problemsOf = (files) =>
  openWorkspace(tempProject(files)).project.problems.map(({ file, line, message }) => `${file}:${line} ${message}`)

test.each([
  [{ type: 'integer', maximum: ID }, [ID, 5], [ID + 1n, 1e30]],
  [{ type: 'integer', exclusiveMinimum: -ID }, [1n - ID], [-ID]],
  [{ enum: [ID] }, [ID], [ID - 1n]],
  [{ multipleOf: 3 }, [ID, 6], [ID + 1n, 7]],
  [{ type: 'array', uniqueItems: true }, [[ID, ID + 1n]], [[ID, ID]]],
  [{ type: 'string' }, ['1'], [ID]],
  [{ minimum: 0, exclusiveMinimum: true, maximum: 1, exclusiveMaximum: false }, [0.5, 1], [0, 1.5]],
  [{ type: 'string', enum: ['a'], nullable: true }, [null, 'a'], ['b']],
  [{ nullable: true, allOf: [{ type: 'object' }] }, [null, {}], [1]],
  [{ pattern: '^\\d+\\-\\d+$' }, ['1-2'], ['12']],
  [{ enum: ['Z\u00fcrich'], maxLength: 6 }, ['Zu\u0308rich'], ['Zurich']],
  [
    { format: 'url' },
    ['http://localhost:3000/a', 'http://10.0.0.1', 'https://例子.中国/北京'],
    ['localhost', 'http://a b'],
  ],
  [{ format: 'uri' }, ['https://zh.example/wiki/北京', 'urn:a:b'], ['/a']],
  [{ format: 'email' }, ['张三@例子.中国'], ['a@', 'a b@c.d']],
  [
    { format: 'date-time' },
    ['2026-05-04T10:00:00Z', '2026-05-04T10:00+0800'],
    ['2026-05-04', '2026-05-04T10:00:00', '2026-13-04T10:00:00Z'],
  ],
  [{ format: 'time' }, ['14:30', '14:30:00Z'], ['25:00', '2pm']],
  [{ format: 'duration' }, ['PT1.5S', 'P1Y2D'], ['P', '5s']],
])('%o takes the valid values, and only those', async (schema, valid, invalid) => {
  const cases = [...valid, ...invalid].map((value, index) => ({
    id: `case-${index}`,
    input: 'Go',
    script: [{ calls: [{ tool: 'go', args: { value } }] }, { text: 'Done' }],
    expect: { calls: [{ tool: 'go' }] },
  }))
  const dir = tempProject({ 'tools/go.yaml': toolWith({ value: schema }), 'cases/s.yaml': cases })
  const { trials } = await runProject(dir, { models: ['script'] })
  expect(trials.map(({ status }) => status)).toEqual([...valid.map(() => 'pass'), ...invalid.map(() => 'fail')])
})

test('a value on an exclusive bound is told what it must be', async () => {
  const { call } = openTools({ 'tools/go.yaml': toolWith({ n: { minimum: 0, exclusiveMinimum: true } }) })
  expect((await call('go', { n: 0 })).error).toContain('`n`: 0 is not greater than 0.')
})

test('a long integer keeps its digits from the file to the service, and back to the history', async () => {
  const server = await startServer(({ text }, response) => response.end(`{"got":${text},"next":${ID + 1n}}`))
  const http = { method: 'POST', url: `${server.url}/{{args.id}}`, query: { n: ID }, body: { id: '{{args.id}}' } }
  const call = { tool: 'send', args: { id: ID } }
  const dir = tempProject({
    'tools/send.yaml': toolWith({ id: { type: 'integer' } }, { http }),
    'cases/s.yaml': [
      { id: 'right', call, expect: { result: { got: { id: ID }, next: ID + 1n } } },
      { id: 'wrong', call, expect: { result: { got: { id: ID }, next: ID } } },
    ],
  })
  const { trials } = await runProject(dir)
  expect(server.requests[0]).toMatchObject({ url: `/${ID}?n=${ID}`, text: `{"id":${ID}}` })
  expect(trials.map(({ status }) => status)).toEqual(['pass', 'fail'])
  expect(toJson(trials[1])).toContain(`"next":${ID + 1n}`)
})

const LOOKUP = `parameters:
  type: object
  properties:
    code: { type: string }
    codes: { type: array, items: { anyOf: [{ type: string }, { type: 'null' }] } }
    version: { type: string, enum: [1.10, 2, 0x1F], default: 1.10 }
    count: { type: integer }
    urgent: { type: boolean, default: no }
    007: { type: string }
fixtures:
  - { when: { code: 007 }, result: { zip: 01234, price: 1.10 } }
  - result: other
`

test('a word without quotes gets the type of its parameter', async () => {
  const dir = tempProject({
    'tools/find.yaml': LOOKUP,
    'cases/s.yaml': `- id: alone
  call: { tool: find, args: { code: 007, count: 007 } }
  expect: { result: { zip: '01234', price: 1.1 } }
- id: played
  input: Find it # a real comment
  script:
    - calls: [{ tool: find, args: { code: 1e3, codes: [+8613800138000, '10001', 'TRUE', no, 2026-05-04], urgent: false, count: ${ID}.0 } }]
    - text: It is 1042
  expect:
    calls:
      - tool: find
        args: { code: { $oneOf: [1e3] }, codes: [+8613800138000, 10001, TRUE, no, 2026-05-04], version: 1.10, urgent: no, count: '${ID}' }
    answer: { $contains: 1042 }
`,
  })
  const { trials, workspace } = await runProject(dir, { models: ['script'] })
  expect(trials.map(({ status }) => status)).toEqual(['pass', 'pass'])
  expect(workspace.project.tools.find.parameters.properties).toMatchObject({
    version: { enum: ['1.10', '2', '0x1F'], default: '1.10' },
    urgent: { default: false },
    '007': {},
  })
})

test('such a file can be edited, and keeps its meaning and its long integers', () => {
  const dir = tempProject({
    'tools/find.yaml': LOOKUP,
    'cases/s.yaml': `- id: a\n  input: Hi  #note\n  expect: { calls: [{ tool: find, args: { code: 1.10, count: ${ID} } }] }\n`,
  })
  const workspace = openWorkspace(dir)
  const { tools, suites } = workspace.project
  const [tool, testCase] = [
    { ...tools.find, description: 'New' },
    { ...suites.s[0], input: 'Cancel #1042' },
  ]
  workspace.save([
    { kind: 'tool', id: 'find', before: tools.find, after: tool },
    { kind: 'case', suite: 's', before: suites.s[0], after: testCase },
  ])
  expect(openWorkspace(dir).project).toMatchObject({ tools: { find: tool }, suites: { s: [testCase] }, problems: [] })
  expect(read(dir, 'cases/s.yaml')).toMatch(new RegExp(`note[^]*"1.10", count: ${ID}`))
})

test.each([
  ['input: Cancel order #1042 please', '"Cancel order #1042 please"'],
  ['input: 取消订单 #1042 # why', '"取消订单 #1042"'],
  ['input: Post in #general', '"Post in #general"'],
  ['input: !urgent call me', '"!urgent call me"'],
  ['call: { tool: find, args: { code: Paris, France } }', '"Paris, France"'],
  ['call: { tool: find, args: { count: 1.23457E+18 } }', 'lost digits'],
  ['call: { tool: find, args: { code: 1.23457E+18 } }', 'lost digits'],
  ['call:\n    tool: find\n    args:\n      code: #ff0000', '"#ff0000"'],
])('%j stops with its line and the fix', (line, fix) => {
  const [problem] = problemsOf({ 'tools/find.yaml': LOOKUP, 'cases/s.yaml': `- id: a\n  ${line}\n` })
  expect(problem).toContain(`cases/s.yaml:${1 + line.split('\n').length} `)
  expect(problem).toContain(fix)
})

test('text is checked in every kind of file, and comments stay comments', () => {
  expect(
    problemsOf({
      'callsheet.yaml': 'version: 1 #first\nsystem: Answer in #support only\r\n',
      'tools/a.yaml': 'description: Finds issue #12\n',
      'tools/b.yaml': 'description: Finds it # 12\ncategory: x #misc\nparameters: #none\n  type: object\n',
      'variants/v.yaml': 'system: Be brief   #1 try\n',
      'cases/s.yaml': '- id: a #1\n  input: "Order #1" #why\n- id: b\n  input: Issue#1 in C#\n  #2 more\n',
    }).map((problem) => problem.split(' ')[0]),
  ).toEqual(['callsheet.yaml:2', 'tools/a.yaml:1'])
})

test('a reply is read in the charset that it declares', async () => {
  const replies = { gbk: [0xb1, 0xb1, 0xbe, 0xa9], '"Windows-1252"': [0x80, 0xfc], binary: [0xc3, 0xbc] }
  const server = await startServer((_, response, index) => {
    const [charset, bytes] = Object.entries(replies)[index]
    response.setHeader('content-type', `text/plain; charset=${charset}`).end(Buffer.from(bytes))
  })
  const { call } = openTools({ 'tools/get.yaml': { http: { url: server.url } } })
  for (const text of ['北京', '€ü', 'ü']) expect((await call('get')).result).toBe(text)
})

test('a service’s own error and Retry-After can reach the model, without a key that it repeats', async () => {
  const server = await startServer(({ headers }, response) => {
    response.writeHead(429, { 'retry-after': '30' }).end(`{"error":{"message":"Slow down","key":"${headers.key}"}}`)
  })
  const http = { url: server.url, headers: { key: '{{env.SHOP_KEY}}' } }
  const { call } = openTools({
    '.env': 'SHOP_KEY=sesame-12345\n',
    'tools/whole.yaml': { http: { ...http, serviceErrors: true } },
    'tools/part.yaml': { http: { ...http, errors: { '4XX': '{{body.error.message}}: {{retryAfter}} s' } } },
  })
  const { error } = await call('whole')
  expect(error).toMatch(/429[^]*Slow down[^]*Retry-After: 30 seconds/)
  expect(error).not.toContain('sesame')
  expect((await call('part')).error).toBe('Slow down: 30 s')
})

test('a write is not reported as a failure where it may have been made', async () => {
  const server = await startServer(({ url }, response) => {
    if (url === '/slow') return response
    if (url === '/order') return response.writeHead(303, { location: '/not-yet' }).end()
    if (url === '/not-yet') return response.writeHead(404).end()
    return url === '/pay' ? response.writeHead(303, { location: '/receipt' }).end() : { paid: true }
  })
  const post = (path: string) => ({ http: { method: 'POST', url: server.url + path, body: {} } })
  const { call } = openTools({
    'tools/pay.yaml': post('/pay'),
    'tools/order.yaml': post('/order'),
    'tools/slow.yaml': { ...post('/slow'), timeoutMs: 50 },
  })
  expect((await call('pay')).result).toEqual({ paid: true })
  expect((await call('order')).result).toBe('ok')
  expect((await call('slow')).error).toContain('may have carried the request out')
})

test('under `strict`, null leaves an optional argument out, at any depth', async () => {
  const text = { type: 'string' }
  const stop = { anyOf: [{ type: 'object', properties: { city: text, note: text }, required: ['city'] }] }
  const tool = toolWith({ unit: { ...text, default: 'km' }, due: { type: ['string', 'null'] }, stops: { items: stop } })
  const model = await startModel([['go', { unit: null, due: null, stops: [{ city: 'Oslo', note: null }] }]], 'Done')
  const stops = [{ city: 'Oslo' }]
  const files = {
    'tools/go.yaml': { ...tool, fixtures: [{ when: { unit: 'km' }, result: 'ok' }] },
    'cases/s.yaml': [{ stops }, { stops, due: null }].map((args, index) => ({
      id: `case-${index}`,
      input: 'Go',
      expect: { calls: [{ tool: 'go', args }] },
    })),
  }
  for (const strict of [true, false]) {
    const { trials } = await runProject(tempProject({ ...files, 'callsheet.yaml': model.settings({ strict }) }))
    expect(trials.map(({ status }) => status)).toEqual(strict ? ['pass', 'pass'] : ['fail', 'fail'])
  }
})
