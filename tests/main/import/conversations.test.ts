import { expect, test } from 'vitest'
import { readDocument } from '#main/import/detect'
import { runProject } from '../../support/engine'
import { read as readFile, tempProject } from '../../support/project'
import { startModel } from '../../support/server'
import { importInto, jsonLines } from './support'

const name = 'get_weather'
const parameters = { type: 'object', properties: { city: { type: 'string' } } }
const args = { city: '北京' }
const tools = [{ type: 'function', function: { name, parameters } }]
const user = { role: 'user', content: 'Weather?' }
const calling = (text = JSON.stringify(args)) => ({
  role: 'assistant',
  content: null,
  tool_calls: [{ id: 'c1', type: 'function', function: { name, arguments: text } }],
})
const chatLog = {
  tools,
  messages: [
    { role: 'system', content: 'Be brief.' },
    user,
    calling(),
    { role: 'tool', tool_call_id: 'c1', content: '25' },
    { role: 'assistant', content: 'Warm.' },
  ],
}

test.each(
  Object.entries({
    'Chat Completions': chatLog,
    Responses: {
      tools: [{ type: 'function', name, parameters }],
      instructions: 'Be brief.',
      input: [
        { role: 'user', content: [{ type: 'input_text', text: 'Weather?' }] },
        { type: 'function_call', id: 'fc', call_id: 'c1', name, arguments: JSON.stringify(args) },
        { type: 'function_call_output', call_id: 'c1', output: '25' },
      ],
    },
    Anthropic: {
      tools: [{ name, input_schema: parameters }],
      system: [{ type: 'text', text: 'Be brief.' }],
      messages: [
        user,
        { role: 'assistant', content: [{ type: 'tool_use', id: 'c1', name, input: args }] },
        { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'c1', content: '25' }] },
      ],
    },
    Gemini: {
      tools: [{ functionDeclarations: [{ name, parameters }] }],
      systemInstruction: { parts: [{ text: 'Be brief.' }] },
      contents: [
        { role: 'user', parts: [{ text: 'Weather?' }] },
        { role: 'model', parts: [{ functionCall: { name, args } }] },
        { role: 'user', parts: [{ functionResponse: { name, response: 25 } }] },
      ],
    },
  }),
)('a request body for %s gives its tools, and a case that expects what was logged', (_, body) => {
  const found = readDocument(JSON.stringify(body))
  expect(found.tools).toEqual({ [name]: { name, parameters } })
  expect(found.cases).toEqual([
    {
      id: 'weather',
      input: 'Weather?',
      system: 'Be brief.',
      tools: [name],
      expect: { calls: [{ tool: name, args }] },
      fixtures: { [name]: [{ when: args, result: '25' }] },
    },
  ])
})

test('a log of requests and replies gives first-turn cases, and a bad entry spoils only itself', () => {
  const entry = (id: string, message: object) => ({
    custom_id: id,
    request: { tools, messages: [{ role: 'user', content: `Weather in ${id}?` }] },
    response: { choices: [{ message }] },
  })
  const found = readDocument(
    jsonLines(entry('a', calling()), entry('b', calling('{city')), entry('c', { role: 'assistant', content: 'No.' })),
  )
  expect(found.cases).toMatchObject([
    { id: 'a', firstTurn: true, expect: { calls: [{ tool: name, args }] } },
    { id: 'c', expect: { calls: [] } },
  ])
  expect(found.bad).toEqual([{ where: 'line 2', message: expect.stringContaining('not a JSON object') }])
})

test('a long conversation is one case, whose follow-ups get the logged results', async () => {
  const model = await startModel([[name, args]], 'Warm.', [[name, args]], 'Still warm.')
  const dir = tempProject({ 'callsheet.yaml': model.settings({}, { concurrency: 1 }) })
  const again = [calling(), { role: 'tool', tool_call_id: 'c1', content: '26' }]
  const messages = [...chatLog.messages, { role: 'user', content: 'And now?' }, ...again]
  await importInto(dir, { kind: 'text', text: JSON.stringify({ tools, messages }) })
  const { trials } = await runProject(dir)
  expect(trials.map((trial) => [trial.case, trial.status])).toEqual([['weather', 'pass']])
  const sent = model.requests.at(-1)!.body.messages
  expect(sent.map(({ role }) => role).join(' ')).toBe('system user assistant tool assistant user assistant tool')
  expect([sent[3].content, sent.at(-1).content]).toEqual(['25', '26'])
})

const read = (log: unknown, options = {}) => readDocument(typeof log === 'string' ? log : JSON.stringify(log), options)
const asking = (content: unknown) => ({ role: 'user', content })
const answer = { role: 'assistant', content: 'Warm.' }
const result = (content: string, status?: string) => ({ role: 'tool', tool_call_id: 'c1', content, status })

test('what a logged request already held is history, and so is a reply with no weight', () => {
  const history = [...chatLog.messages.slice(1), asking('Again')]
  const unlearned = [user, { ...answer, weight: 0 }, asking('Look it up'), calling()]
  const found = read(jsonLines({ request: { messages: history }, response: calling() }, { messages: unlearned }))
  expect(found.cases.map(({ id, messages, followUps }) => [id, messages!.length, followUps])).toEqual([
    ['again', 5, undefined],
    ['look-it-up', 3, undefined],
  ])
})

test('a repeated request comes in once, at its fullest', () => {
  const line = (messages: object[], response: object, day = 1) => ({
    request: { tools, messages: [{ role: 'system', content: `It is day ${day}.` }, ...messages] },
    response,
  })
  const found = read(
    jsonLines(line([user], calling()), line([user, calling(), result('25')], answer), line([user], calling(), 2)),
  )
  expect(found.cases).toMatchObject([{ id: 'weather', fixtures: { [name]: [{ result: '25' }] } }])
  expect(found.notes.join()).toContain('2 repeats')
})

test('a log is filtered by tool and by error, and sampled', () => {
  const log = jsonLines(
    ...Array.from({ length: 20 }, (_, at) => [asking(`Fine ${at}`), calling(), result('25')]),
    [asking('Failed'), calling(), result('429', 'error')],
    [asking('Thanks'), answer],
  )
  const ids = (options: object) => read(log, options).cases.map(({ id }) => id)
  expect(read(log).log).toEqual({ cases: 22, withErrors: 1, tools: [name] })
  expect(ids({ errors: 'only' })).toEqual(['failed'])
  expect(ids({ errors: 'none', tool: name })).toHaveLength(20)
  expect(ids({ sample: 5 })).toHaveLength(5)
  expect(ids({ sample: 8 })).toEqual(expect.arrayContaining(ids({ sample: 5 })))
  expect(() => ids({ tool: 'get_wether' })).toThrow('Did you mean `get_weather`?')
  const [fine, failed] = [result('25'), result('429', 'error')].map((end) => jsonLines([asking('Hi'), calling(), end]))
  expect(read(fine, { errors: 'only' }).notes.join()).toMatch(
    /`--errors only` leaves no case.* no request has an error/,
  )
  expect(read(failed, { errors: 'none', tool: name }).notes.join()).toContain('every request that calls `get_weather`')
})

test.each([
  ['a call that failed and then succeeded', [args, args, args], [[args, args, args]]],
  ['a call that was repaired', [{ city: 'Peking' }, args], [[{ city: 'Peking' }, args], [args]]],
  ['a call that broke its schema', [{ city: 7 }, args], [[{ city: 7 }, args], [args]]],
])('%s plays again', async (_, logged, models) => {
  const steps = logged.flatMap((sent, at) => [
    calling(JSON.stringify(sent)),
    at < logged.length - 1 ? result('429', 'error') : result('25'),
  ])
  for (const sent of models) {
    const model = await startModel(...sent.map((each) => [[name, each]]), 'Warm.')
    const dir = tempProject({ 'callsheet.yaml': model.settings() })
    await importInto(dir, { kind: 'text', text: JSON.stringify({ tools, messages: [user, ...steps, answer] }) })
    expect((await runProject(dir)).trial.status).toBe('pass')
    expect(model.requests.at(-1)!.body.messages.at(-1).content).toBe('25')
  }
})

test('keys and passwords stay out of the project, and IDs stay in', async () => {
  const secrets = [
    'sk-proj-A1b2C3d4E5f6G7h8I9j0',
    'hunter2!x',
    'tiger',
    'abc123def456ghi789',
    'own-Secret-77',
    's3cr3tpw',
  ]
  const id = '781053c2-0499-4c6e-993d-bb94a49e7357'
  const sent = { city: id, password: secrets[1] }
  const messages = [
    { role: 'system', content: `Use the key ${secrets[0]}, or else ${secrets[4]}.` },
    asking(`Forgot password: please help. 密码是${secrets[1]}`),
    calling(JSON.stringify(sent)),
    result(
      JSON.stringify({
        db_password: secrets[2],
        header: `Bearer ${secrets[3]}`,
        url: `postgres://u:${secrets[5]}@db/x`,
        next_page_token: id,
      }),
    ),
  ]
  const model = await startModel([[name, sent]], 'Done.')
  const dir = tempProject({
    'callsheet.yaml': model.settings(),
    '.env': `SHOP_KEY=${secrets[4]}`,
    [`tools/${name}.yaml`]: { parameters: { type: 'object' } },
  })
  await importInto(dir, { kind: 'text', text: JSON.stringify({ messages }) })
  const saved = readFile(dir, 'cases/imported.yaml')
  expect(secrets.filter((secret) => saved.includes(secret.slice(0, 7)))).toEqual([])
  expect(saved).toContain('please help')
  expect(saved.split(id)).toHaveLength(4)
  expect((await runProject(dir)).trial.status).toBe('pass')
})

test.each([
  ['`hologram`', [user, { role: 'assistant', content: [{ type: 'hologram' }] }]],
  ['`image`', [asking([{ type: 'image', source: {} }]), calling()]],
  ['a printed object', { messages: ["content='Hi' additional_kwargs={}"] }],
  ['`critic`', [user, { role: 'critic', content: 'No.' }]],
  ['`function_calls`', [user, { role: 'assistant', content: 'On it.', function_calls: [{ name }] }]],
  ['`web_search_call`', { input: [user], output: [{ type: 'web_search_call' }, answer] }],
  ['`verdict`', { request: { messages: [user] }, response: { verdict: 1 } }],
  ['written into its text', [user, { role: 'assistant', content: `[TOOL_CALLS] ${name}` }]],
  ['neither text nor a call', [user, { role: 'assistant', content: null }]],
  ['message is empty', [asking(''), calling()]],
  ['not the call', [user, result('25'), answer]],
  ['not recorded', [{ role: 'user', parts: [{ type: 'text' }] }, answer]],
  ['`previous_response_id`', { input: [user], previous_response_id: 'r', output: [answer] }],
  ['as a model’s input', { type: 'GENERATION', input: '[{"role":"user","content":"Wea', output: answer }],
  ['reply was not recorded', { type: 'GENERATION', input: [user] }],
  ['holds no call', { type: 'GENERATION', input: [user], output: answer, toolCalls: ['{}'] }],
  ['no call of a model', { run_type: 'chain', inputs: { messages: [user] }, outputs: { output: answer } }],
  ['hold no messages', { traceId: 'a', attributes: { 'gen_ai.operation.name': 'chat' } }],
  ['`payload`', { question: { payload: 1 }, tool: name }],
])('a log that is not wholly understood is refused by name: %s', (cause, log) => {
  const { cases, bad } = read(log)
  expect(cases).toEqual([])
  expect(bad[0]!.message).toContain(cause)
})

test('a data set’s answer does not say that no tool was called', () => {
  const { cases } = read({ inputs: { question: 'Weather?' }, outputs: { answer: 'warm' } })
  expect(cases).toEqual([{ id: 'weather', input: 'Weather?', expect: { answer: { $contains: 'warm' } } }])
})

test('a log past the limit of one file is read line by line', async () => {
  const line = (at: number) => ({ messages: [asking(`Request ${at}`), answer], padding: '北'.repeat(1 << 20) })
  const dir = tempProject({ 'big.jsonl': `${jsonLines(...Array.from({ length: 12 }, (_, at) => line(at)))}\n{"cut` })
  const { found } = await importInto(dir, { kind: 'file', path: 'big.jsonl' })
  expect([found.cases.length, found.bad]).toEqual([
    12,
    [{ where: 'line 13', message: expect.stringContaining('JSON') }],
  ])
})
