import { expect, test } from 'vitest'
import { readDocument } from '#main/import/detect'
import { runProject } from '../../support/engine'
import { tempProject } from '../../support/project'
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
    request: { tools, messages: [user] },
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

test('each request of a long conversation becomes a case that runs with its history and the logged results', async () => {
  const model = await startModel([[name, args]], 'Warm.', [[name, args]], 'Still warm.')
  const dir = tempProject({ 'callsheet.yaml': model.settings({}, { concurrency: 1 }) })
  const messages = [...chatLog.messages, { role: 'user', content: 'And now?' }, ...chatLog.messages.slice(2)]
  await importInto(dir, { kind: 'text', text: JSON.stringify({ tools, messages }) })
  const { trials } = await runProject(dir)
  expect(trials.map((trial) => [trial.case, trial.status])).toEqual([
    ['and-now', 'pass'],
    ['weather', 'pass'],
  ])
  const sent = model.requests.at(-1)!.body.messages
  expect(sent.map(({ role }) => role).join(' ')).toBe('system user assistant tool assistant user assistant tool')
  expect(sent.at(-1).content).toBe('25')
})
