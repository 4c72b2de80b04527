import { describe, expect, test } from 'vitest'
import { saveRecording } from '#main/history/recording'
import { StoredRun } from '#main/history/stored-run'
import { tokenLimitFieldOf } from '#main/models/protocols/token-limit'
import { callsOf, usageOf } from '#shared/runs/transcript'
import { runProject } from '../../support/engine'
import { tempProject } from '../../support/project'
import { runAgainst, runTurns, soundReply, weatherCall, weatherCase, WIRES } from '../../support/wires'

const [chat, responses, anthropic] = WIRES
const noCall = { id: 'none', input: 'Do not look it up.', expect: { calls: [] } }
const bothCases = { files: { 'cases/all.yaml': [weatherCase, noCall] } }
const send = (response, status: number, body: unknown) =>
  response.writeHead(status, { 'retry-after-ms': '1' }).end(typeof body === 'string' ? body : JSON.stringify(body))
const choice = (fields: object) => ({ choices: [{ message: { role: 'assistant', content: 'I' }, ...fields }] })

async function replayed({ workspace, record }) {
  saveRecording(new StoredRun(workspace.history, record.id), workspace.project, workspace.dir, 'r.jsonl')
  return (await runProject(workspace.dir, { replay: 'r.jsonl' })).trial
}

test.each([
  ['content_filter', chat, choice({ finish_reason: 'content_filter' })],
  ['PROHIBITED_CONTENT', chat, { choices: [{ finish_reason: 'content_filter: PROHIBITED_CONTENT' }] }],
  ['SAFETY', chat, choice({ finish_reason: 'stop', native_finish_reason: 'SAFETY' })],
  ['refusal', chat, choice({ finish_reason: 'stop', message: { refusal: 'I cannot help.' } })],
  ['insufficient_system_resource', chat, choice({ finish_reason: 'insufficient_system_resource' })],
  ['content_filter', responses, { output: [], incomplete_details: { reason: 'content_filter' } }],
  ['refusal', responses, { output: [{ type: 'message', content: [{ type: 'refusal', refusal: 'No.' }] }] }],
  ['refusal', anthropic, { ...anthropic.reply({ calls: [weatherCall(anthropic)] }), stop_reason: 'refusal' }],
])('a reply that ends in %s is not judged (%#)', async (reason, wire, reply) => {
  const { trials, record } = await runAgainst(wire, () => reply, bothCases)
  const unjudged = { status: 'error', cause: null, message: expect.stringContaining(reason), transcript: { turns: [] } }
  expect(trials).toMatchObject([unjudged, unjudged])
  expect(record.status).toBe('finished')
})

test.each([
  ['Ollama', chat, 500, { error: { message: `error parsing tool call: raw='{"city":', err=unexpected end` } }],
  ['Ollama, in plain text', anthropic, 500, 'error parsing tool call: invalid character'],
  ['llama.cpp', chat, 500, { error: { code: 500, message: 'Failed to parse tool call arguments as JSON' } }],
  ['Groq', responses, 400, { error: { code: 'tool_use_failed', message: 'Failed to call a function.' } }],
  ['Gemini', chat, 200, { choices: [{ finish_reason: 'function_call_filter: MALFORMED_FUNCTION_CALL' }] }],
  [
    'Anthropic',
    anthropic,
    200,
    { ...anthropic.reply({ calls: [weatherCall(anthropic)] }), stop_reason: 'schema_enforcement_failed' },
  ],
])('a call that %s could not read is malformed, in a replay too', async (_, wire, status, body) => {
  const run = await runAgainst(wire, (_request, response) => send(response, status, body), bothCases)
  const malformed = { status: 'fail', cause: 'malformed-call', requests: 1 }
  expect([...run.trials, await replayed(run)]).toMatchObject([malformed, malformed, malformed])
  expect(callsOf(run.trial.transcript)).toEqual([])
})

describe('a server that drops what does not fit its context', () => {
  const ollama = (reply: object, prompt_tokens: number) => ({
    ...reply,
    system_fingerprint: 'fp_ollama',
    usage: { prompt_tokens },
  })
  const asking = (input: string) => ({ files: { 'cases/all.yaml': [{ ...weatherCase, input }] } })
  const dropped = { status: 'error', message: expect.stringContaining('OLLAMA_CONTEXT_LENGTH') }

  test.each(['Tell me the weather. ', '请告诉我北京的天气。'])('is noticed by its count of %j', async (sentence) => {
    const run = (tokens: number) =>
      runAgainst(chat, () => ollama(chat.reply({ text: 'What?' }), tokens), asking(sentence.repeat(1200)))
    expect((await run(4096)).trial).toMatchObject(dropped)
    expect((await run(6100)).trial.cause).toBe('no-call')
  })

  test('is noticed where the count falls as the conversation grows', async () => {
    const { trial } = await runAgainst(chat, ({ body }, _response, index) =>
      ollama(soundReply(chat, body), [4000, 900][index]),
    )
    expect(trial).toMatchObject(dropped)
  })
})

test('an ignored toolChoice takes the blame for the choice of tool, and spoils no pass', async () => {
  const ignored = { status: 'error', message: expect.stringContaining('ignored `toolChoice`') }
  const called = [{ calls: [weatherCall(chat)] }]
  const run = async (toolChoice: string, turns, setup?) =>
    (await runTurns(chat, turns, { model: { toolChoice }, ...setup })).trial
  expect(await run('required', [])).toMatchObject(ignored)
  expect(await run('get_weather', [])).toMatchObject(ignored)
  expect(await run('none', called, { files: { 'cases/all.yaml': [noCall] } })).toMatchObject(ignored)
  expect((await run('required', called)).status).toBe('pass')
  expect((await run('auto', [])).cause).toBe('no-call')
})

const quota = (message: string) => ({ error: { message, type: 'insufficient_quota', code: 'insufficient_quota' } })

test.each([
  ['Qwen’s throttle', 5, 429, quota('Allocated quota exceeded, please increase your quota limit.')],
  ['a quota that may be one', 2, 429, quota('You exceeded your current quota.')],
  ['OpenRouter’s 429 inside a 200', 2, 200, { error: { code: 429, message: 'Rate limited upstream' } }],
  ['its 502 inside a choice', 1, 200, choice({ finish_reason: 'error', error: { code: 502, message: 'Down' } })],
])('%s is tried again, and only the reply is recorded', async (_, times, status, body) => {
  const run = await runAgainst(chat, (request, response, index) =>
    index < times ? send(response, status, body) : soundReply(chat, request.body),
  )
  expect(run.trial).toMatchObject({ status: 'pass', requests: times + 2 })
  expect(await replayed(run)).toMatchObject({ status: 'pass', requests: 2 })
})

test.each([
  ['You exceeded your current quota. See https://platform.openai.com/docs', 1],
  ['Free allocated quota exceeded.', 1],
  ['Allocated quota exceeded.', 8],
])('%j stops the run after %i tries', async (message, tries) => {
  const { record, requests } = await runAgainst(chat, (_request, response) => send(response, 429, quota(message)))
  expect(record.stopReason).toContain('no quota left')
  expect(requests).toHaveLength(tries)
})

test('OpenRouter’s moderation ends one trial', async () => {
  const error = { code: 403, message: 'Refused', metadata: { reasons: ['violence'], flagged_input: 'Do not' } }
  const { record } = await runAgainst(
    chat,
    ({ body, text }, response) => (text.includes('Do not') ? send(response, 403, { error }) : soundReply(chat, body)),
    bothCases,
  )
  expect(record).toMatchObject({ status: 'finished', summary: { passed: 1, errored: 1 } })
})

test('Gemini’s thinking tokens count as output', async () => {
  const usage = { prompt_tokens: 50, completion_tokens: 10, total_tokens: 860 }
  const { trial } = await runAgainst(chat, () => ({ ...chat.reply({ text: 'Hi' }), usage }))
  expect(usageOf(trial.transcript)).toEqual({ input: 50, output: 810 })
})

test.each([
  ['content_filter', 1],
  ['insufficient_system_resource', 2],
])('the tokens of a reply that ends in %s count', async (finish_reason, replies) => {
  const usage = { prompt_tokens: 50, completion_tokens: 10 }
  const { trial } = await runAgainst(chat, (_request, _response, index) => ({
    ...choice({ finish_reason: index ? 'stop' : finish_reason }),
    usage,
  }))
  expect(usageOf(trial.transcript)).toEqual({ input: 50 * replies, output: 10 * replies })
})

test('the token limit goes under the name that the server takes', async () => {
  const azure = { model: 'prod', baseUrl: 'https://acme.openai.azure.com/openai/v1' }
  expect([azure, { model: 'prod' }].map(tokenLimitFieldOf)).toEqual(['max_completion_tokens', 'max_tokens'])
  const error = { message: "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead." }
  const run = await runAgainst(
    chat,
    ({ body }, response) => (body.max_tokens ? send(response, 400, { error }) : soundReply(chat, body)),
    { model: { maxTokens: 99 } },
  )
  expect(run.requests.map(({ body }) => body.max_completion_tokens)).toEqual([undefined, 99, 99])
  expect([run.trial.status, (await replayed(run)).status]).toEqual(['pass', 'pass'])
})

test('Mistral’s thinking chunks go back on the next turn', async () => {
  const content = [
    { type: 'thinking', thinking: [{ type: 'text', text: 'Search.' }] },
    { type: 'text', text: 'Wait.' },
  ]
  const { trial, requests } = await runTurns(chat, [{ text: content, calls: [weatherCall(chat)] }])
  expect(requests[1].body.messages[1].content).toEqual(content)
  expect(trial).toMatchObject({ status: 'pass', transcript: { turns: [{ text: 'Wait.' }, {}] } })
})

describe('an integer past 2^53 keeps its digits', () => {
  const ID = '9007199254740993'
  const tool = `description: Finds an order.
parameters: { type: object, properties: { id: { type: integer, maximum: 9223372036854775807 } }, required: [id] }
fixtures: [{ result: found }]`
  const expected = `expect: { calls: [{ tool: find_order, args: { id: ${ID} }, result: found }] }`

  test.each(WIRES)('on the wire of $provider', async (wire) => {
    const earlier = `{ role: assistant, tool_calls: [{ id: old, function: { name: find_order, arguments: '{"id":9007199254740995}' } }] }`
    const messages = `[{ role: user, content: Hi }, ${earlier}, { role: tool, content: none }, { role: user, content: Again }]`
    const files = { 'tools/find_order.yaml': tool, 'cases/all.yaml': `- { id: a, messages: ${messages}, ${expected} }` }
    const call = { id: 'new', name: 'find_order', args: wire.encode({ id: 777 }) }
    const run = await runAgainst(
      wire,
      (_request, response, index) =>
        response.end(JSON.stringify(wire.reply(index ? { text: 'Done.' } : { calls: [call] })).replace('777', ID)),
      { files, model: { extraBody: { seed: 9007199254740997n } } },
    )
    expect(run.requests[1].text.match(/(?<=:)\d{16,}/g).sort()).toEqual([
      ID,
      '9007199254740995',
      '9007199254740997',
      '9223372036854775807',
    ])
    expect([run.trial.status, (await replayed(run)).status]).toEqual(['pass', 'pass'])
  })

  test('on the mock and in a script', async () => {
    const script = `script: [{ calls: [{ tool: find_order, args: { id: ${ID} } }] }]`
    const dir = tempProject({
      'callsheet.yaml': { version: 1 },
      'tools/find_order.yaml': tool,
      'cases/all.yaml': `- { id: a, input: Find order ${ID}, ${script}, ${expected} }`,
    })
    const { trials } = await runProject(dir, { models: ['mock', 'script'] })
    expect(trials.map(({ transcript }) => callsOf(transcript)[0])).toMatchObject(
      Array(2).fill({ args: { id: BigInt(ID) }, result: 'found' }),
    )
  })
})
