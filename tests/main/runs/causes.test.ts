import { expect, onTestFinished, test } from 'vitest'
import { judge } from '#shared/judge/judge'
import { CAUSE_ORDER } from '#shared/runs/causes'
import { runProject } from '../../support/engine'
import { tempProject, weatherTool } from '../../support/project'
import { chatReply, startModel } from '../../support/server'

const weather = (city) => ['get_weather', { city }]
const clock = ['get_time', {}]
const beijing = { tool: 'get_weather', args: { city: 'Beijing' } }
const oneCall = { calls: [beijing] }
const inSteps = {
  calls: [
    { ...beijing, step: 1 },
    { tool: 'get_time', step: 2 },
  ],
}

/** Runs one case through LangGraph against a loopback model that plays these turns. */
async function trialOf(expectation, turns, { tools = {}, request = {}, ...rest } = {}) {
  const server = await startModel(...turns)
  onTestFinished(server.close)
  const dir = tempProject({
    'callsheet.yaml': server.settings(),
    'tools/get_weather.yaml': weatherTool,
    'tools/get_time.yaml': { description: 'The time.' },
    'cases/all.yaml': [
      { id: 'case', ...(!rest.call && { input: 'Weather in Beijing?' }), expect: expectation, ...rest },
    ],
    ...tools,
  })
  return { ...(await runProject(dir, request)), server }
}

const BY_CAUSE = {
  truncated: [oneCall, [chatReply([['get_weather', '{"city":"Bei']], 'length')], 'token limit'],
  'empty-reply': [oneCall, [''], 'neither text nor a call'],
  'call-as-text': [
    oneCall,
    ['<tool_call>{"name":"get_weather","arguments":{"city":"Beijing"}}</tool_call>'],
    'get_weather',
  ],
  'malformed-call': [oneCall, [[['get_weather', '{city:1}']], 'Sorry.'], 'not a JSON object'],
  'unknown-tool': [oneCall, [[['get_wether', {}]], 'Sorry.'], 'was not offered'],
  loop: [oneCall, [[weather('Beijing')]], 'still calling `get_weather` after 5 turns'],
  'no-call': [oneCall, ['Sunny, I guess.'], 'without calling `get_weather`'],
  'wrong-tool': [oneCall, [[clock], 'Noon.'], '`get_time` where `get_weather` was expected'],
  'invalid-args': [oneCall, [[weather(7)], 'Sorry.'], 'breaks its schema'],
  'missing-call': [inSteps, [[weather('Beijing')], 'Warm.'], 'never called `get_time`'],
  'extra-call': [oneCall, [[weather('Beijing'), clock], 'Warm.'], 'does not need'],
  'wrong-args': [oneCall, [[weather('BEIJING')], 'Warm.'], '`city` is "BEIJING", and should be "Beijing"'],
  'wrong-order': [inSteps, [[clock], [weather('Beijing')], 'Warm.'], 'before it had the results'],
  'tool-error': [{ calls: [{ tool: 'get_weather' }] }, [[weather('Atlantis')], 'Sorry.'], 'No weather for that city'],
  'wrong-result': [
    { calls: [{ ...beijing, result: { temp: 1 } }] },
    [[weather('Beijing')], 'Warm.'],
    'returned {"temp":25.3}',
  ],
  'wrong-answer': [
    { ...oneCall, answer: { $contains: '25.3' } },
    [[weather('Beijing')], 'Cold.'],
    'the answer is "Cold."',
  ],
}

test.each(CAUSE_ORDER)('%s', async (cause) => {
  const [expectation, turns, words] = BY_CAUSE[cause]
  const { trial } = await trialOf(expectation, turns)
  expect(trial).toMatchObject({ status: 'fail', cause, message: expect.stringContaining(words) })
})

test('a wrong answer leads to the system prompt, as its row of what to fix first does', async () => {
  const [expectation, turns] = BY_CAUSE['wrong-answer']
  const { transcript } = (await trialOf(expectation, turns)).trial
  const { findings } = judge({ id: 'case', input: 'Weather?', expect: expectation }, transcript, [], false)
  expect(findings).toMatchObject([{ fix: { kind: 'system' } }])
})

test('parallel calls and a later step pass, and each result reaches the model under its call', async () => {
  const calls = [
    { ...beijing, step: 1 },
    { tool: 'get_weather', step: 1, error: { $contains: 'No weather' } },
    { tool: 'get_time', step: 2, result: 'ok' },
  ]
  const { trial, server } = await trialOf({ calls, answer: 'Warm.' }, [
    [weather('Atlantis'), weather('Beijing')],
    [clock],
    'Warm.',
  ])
  expect(trial.status).toBe('pass')
  const [, asked, ...results] = server.requests[1].body.messages
  expect(results.map((message) => [message.tool_call_id, message.content])).toEqual([
    [asked.tool_calls[0].id, expect.stringContaining('No weather for that city.')],
    [asked.tool_calls[1].id, '{"temp":25.3}'],
  ])
})

test('the cause is that of the earliest turn, and the others are listed', async () => {
  const { trial } = await trialOf(oneCall, [[weather('BEIJING')], [['nothing', {}]], 'Warm.'])
  expect(trial).toMatchObject({ cause: 'wrong-args', causes: ['wrong-args', 'unknown-tool'] })
})

test('a tool’s error that the model retries to the end comes before the loop', async () => {
  const { trial } = await trialOf({ calls: [{ tool: 'get_weather' }] }, [[weather('Atlantis')]], { maxSteps: 2 })
  expect(trial.causes).toEqual(['tool-error', 'loop'])
})

test('a malformed call of an unknown tool is first of all malformed', async () => {
  const { trial } = await trialOf({ calls: [] }, [[['nothing', '{a:1}']], 'Sorry.'])
  expect(trial.causes).toEqual(['malformed-call', 'unknown-tool'])
})

test.each([
  ['{"arguments": {"city": {"name": "Beijing"}}, "name": "get_weather"}', 'call-as-text'],
  ['{"name": "get_weather", "id": "1", "arguments": {}}', 'call-as-text'],
  ['[TOOL_CALLS]get_weather[ARGS]{"city": "Beijing"}', 'call-as-text'],
  ['I have {"name": "get_weather", "description": "Weather", "parameters": {}}', 'no-call'],
  ['{"name": "get_rain", "arguments": {}}', 'no-call'],
])('the text %s is %s', async (text, cause) => {
  expect((await trialOf(oneCall, [text], { firstTurn: true })).trial.cause).toBe(cause)
})

test('with extraCalls a model may recover from an invalid call', async () => {
  const turns = [[weather(7)], [weather('Beijing')], 'Warm.']
  expect((await trialOf({ ...oneCall, extraCalls: true }, turns)).trial.status).toBe('pass')
  expect((await trialOf(oneCall, turns)).trial.cause).toBe('invalid-args')
})

test('of alternatives one may pass, and otherwise the nearest is shown', async () => {
  const alternatives = [{ calls: [{ tool: 'get_time' }] }, oneCall, { calls: [], answer: { $contains: '?' } }]
  expect((await trialOf(alternatives, ['Which city?'])).trial.status).toBe('pass')
  expect((await trialOf(alternatives, [[weather('BEIJING')], 'Warm.'])).trial.cause).toBe('wrong-args')
})

test('a first-turn trial asks once, runs no tool, and judges the lowest step', async () => {
  const { trial, server } = await trialOf({ ...inSteps, answer: 'never given' }, [[weather('Beijing')]], {
    firstTurn: true,
  })
  expect([trial.status, server.requests.length, trial.transcript.turns[0].calls[0].result]).toEqual([
    'pass',
    1,
    undefined,
  ])
  const unlisted = await trialOf({ answer: 'Hi' }, ['Hi'], { firstTurn: true })
  expect([unlisted.trial.status, unlisted.server.requests.length]).toEqual(['skipped', 0])
})

test('a case that calls a tool alone asks no model', async () => {
  const { trial, server } = await trialOf({ error: { $contains: 'No weather' } }, [], {
    call: { tool: 'get_weather', args: { city: 'Atlantis' } },
  })
  expect([trial.status, server.requests.length]).toEqual(['pass', 0])
})

test('a returnDirect tool gives the final answer', async () => {
  const tools = { 'tools/get_weather.yaml': { ...weatherTool, returnDirect: true } }
  const { trial, server } = await trialOf({ ...oneCall, answer: '{"temp":25.3}' }, [[weather('Beijing')]], { tools })
  expect([trial.status, server.requests.length]).toEqual(['pass', 1])
})

test('each repeat is a trial with a request of its own', async () => {
  const { trials, server } = await trialOf({ calls: [] }, ['Hi'], { request: { repeats: 3 } })
  expect([trials.map(({ repeat }) => repeat), server.requests.length]).toEqual([[0, 1, 2], 3])
})
