import { afterEach, describe, expect, test, vi } from 'vitest'
import { callsOf } from '#shared/runs/transcript'
import { cli } from '../../support/cli'
import { runProject } from '../../support/engine'
import { tempProject, weatherTool } from '../../support/project'
import { startServer } from '../../support/server'
import { runTurns, soundReply, weatherCall, weatherCase, WIRES } from '../../support/wires'

const [chat, responses, anthropic] = WIRES
const withTool = (tool: object) => ({ files: { 'tools/get_weather.yaml': tool } })
afterEach(() => vi.unstubAllEnvs())

describe.each(WIRES)('$provider', (wire) => {
  const firstRequest = async (setup?) => (await runTurns(wire, [], setup)).requests[0]

  test.each([undefined, true])(
    'with strict %s the schema goes out byte for byte, and no description as ""',
    async (strict) => {
      const parameters = {
        properties: { z: { $ref: '#/$defs/z' }, city: { not: { const: '' }, default: '北京', 'x-own': 1 } },
        if: { required: ['z'] },
        $defs: { z: { oneOf: [{ type: 'integer' }, { type: 'null' }] } },
        type: 'object',
      }
      const { body, text } = await firstRequest({ ...withTool({ parameters }), model: { strict } })
      expect(text).toContain(JSON.stringify(parameters))
      expect(wire.tools(body)).toMatchObject([{ name: 'get_weather', description: '' }])
      expect(wire.tools(body)[0].strict).toBe(strict ?? (wire === responses ? false : undefined))
    },
  )

  test('arguments are not coerced, and defaults are filled in for the body alone', async () => {
    const fixtures = [{ when: { unit: 'celsius' }, result: 'filled' }]
    const calls = [weatherCall(wire), weatherCall(wire, { id: 'call_2', args: wire.encode({ city: 10 }) })]
    const { trial } = await runTurns(wire, [{ calls }], withTool({ ...weatherTool, fixtures }))
    const [sound, numeric] = callsOf(trial.transcript)
    expect([sound.args, sound.result]).toEqual([{ city: 'Beijing' }, 'filled'])
    expect(numeric.issues).toMatchObject([{ path: ['city'] }])
  })

  test('nothing is sent that the user did not set, and nothing is streamed', async () => {
    const { body } = await firstRequest()
    const required = {
      openai: ['messages'],
      'openai-responses': ['input', 'text'],
      anthropic: ['messages', 'max_tokens'],
    }
    expect(Object.keys(body).sort()).toEqual(['model', 'stream', 'tools', ...required[wire.provider]].sort())
    expect(body.stream).toBe(false)
  })

  test('temperature, maxTokens, headers and extraBody are sent on every turn', async () => {
    const extraBody = { chat_template_kwargs: { enable_thinking: false }, stream: null }
    const model = { temperature: 0, maxTokens: 64_000, headers: { 'X-Team': 'a' }, extraBody }
    const { requests } = await runTurns(wire, [{ calls: [weatherCall(wire)] }], { model })
    expect(requests).toHaveLength(2)
    for (const { body, headers } of requests) {
      expect(body).toMatchObject({ temperature: 0, chat_template_kwargs: { enable_thinking: false } })
      expect(body.max_tokens ?? body.max_output_tokens).toBe(64_000)
      expect(body).not.toHaveProperty('stream')
      expect(headers['x-team']).toBe('a')
    }
  })

  test.each(['gpt-5-codex', 'gpt-5.2-pro'])('the name %s does not change the protocol', async (model) => {
    expect((await firstRequest({ model: { model } })).url).toBe(wire.path)
  })

  test.each(['/v1/', `${wire.path}/`, ...(wire === anthropic ? [''] : [])])(
    'a base URL may end in "%s"',
    async (end) => {
      const server = await startServer(({ body }) => soundReply(wire, body))
      const settings = server.settings({ provider: wire.provider, baseUrl: `${server.url}${end}?api-version=1` })
      await runProject(tempProject({ 'callsheet.yaml': settings, 'cases/all.yaml': [{ id: 'a', input: 'Hi' }] }))
      expect(server.requests[0].url).toBe(`${wire.path}?api-version=1`)
    },
  )

  test('the key goes in the protocol’s own header', async () => {
    const { headers } = await firstRequest({
      model: { apiKeyEnv: 'MY_KEY' },
      files: { '.env': 'MY_KEY="sk-own-123456 "' },
    })
    const sent = [headers.authorization, headers['x-api-key']]
    expect(sent).toEqual(wire === anthropic ? [undefined, 'sk-own-123456'] : ['Bearer sk-own-123456', undefined])
  })

  test('a case that offers no tool sends no choice of tool', async () => {
    const files = { 'cases/all.yaml': [{ id: 'a', input: 'Hi', tools: [] }] }
    const { text } = await firstRequest({ model: { toolChoice: 'required', parallelToolCalls: false }, files })
    expect(text).not.toContain('tool')
  })

  test.each([
    ['a broken reference', { $ref: '#/$defs/nowhere' }],
    ['a broken pattern', { type: 'string', pattern: '(' }],
  ])('%s is refused before the run', async (_, city) => {
    const run = runTurns(wire, [], withTool({ parameters: { type: 'object', properties: { city } } }))
    await expect(run).rejects.toThrow(/schema of `get_weather` is broken at `properties.city/)
  })
})

test.each([
  [chat, { toolChoice: 'required' }, { tool_choice: 'required' }],
  [chat, { toolChoice: 'get_weather' }, { tool_choice: { type: 'function', function: { name: 'get_weather' } } }],
  [chat, { parallelToolCalls: false }, { parallel_tool_calls: false }],
  [responses, { toolChoice: 'required' }, { tool_choice: 'required' }],
  [responses, { toolChoice: 'none', parallelToolCalls: true }, { tool_choice: 'none', parallel_tool_calls: true }],
  [responses, { toolChoice: 'get_weather' }, { tool_choice: { type: 'function', name: 'get_weather' } }],
  [anthropic, { toolChoice: 'required' }, { tool_choice: { type: 'any' } }],
  [anthropic, { toolChoice: 'get_weather' }, { tool_choice: { type: 'tool', name: 'get_weather' } }],
  [anthropic, { parallelToolCalls: false }, { tool_choice: { type: 'auto', disable_parallel_tool_use: true } }],
  [anthropic, { toolChoice: 'none', parallelToolCalls: false }, { tool_choice: { type: 'none' } }],
])('choice of tool %#: the wire spells it as its SDK does', async (wire, model, sent) => {
  const { tool_choice, parallel_tool_calls } = (await runTurns(wire, [], { model })).requests[0].body
  expect({ tool_choice, parallel_tool_calls }).toEqual(sent)
})

test('a union at the root, which ChatAnthropic would drop in silence, is refused before the run', async () => {
  const parameters = { type: 'object', oneOf: [{ required: ['a'] }, { required: ['b'] }] }
  await expect(runTurns(anthropic, [], withTool({ parameters }))).rejects.toThrow(/Anthropic takes no `oneOf`/)
})

test('one run covers several models, and no inherited variable adds a header, a request or a log', async () => {
  const elsewhere = await startServer(() => ({}))
  const server = await startServer(({ url, body }) =>
    soundReply(
      WIRES.find(({ path }) => path === url)!,
      body,
    ),
  )
  const models = Object.fromEntries(
    WIRES.map(({ provider }) => [provider, { provider, model: 'm', baseUrl: `${server.url}/v1` }]),
  )
  const dir = tempProject({
    'callsheet.yaml': { version: 1, models },
    'tools/get_weather.yaml': weatherTool,
    'cases/all.yaml': [weatherCase],
  })
  const all = (names: string, value: string) => Object.fromEntries(names.split(' ').map((name) => [name, value]))
  const { json } = await cli(['run', dir, '--json', '--model', ...Object.keys(models)], {
    ...all('OPENAI_API_KEY OPENAI_ORG_ID OPENAI_ORGANIZATION OPENAI_PROJECT_ID', 'inherited'),
    ...all('ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN LANGSMITH_API_KEY', 'inherited'),
    ...all('OPENAI_CUSTOM_HEADERS ANTHROPIC_CUSTOM_HEADERS', 'x-own: inherited'),
    ...all('OPENAI_BASE_URL ANTHROPIC_BASE_URL LANGSMITH_ENDPOINT LANGCHAIN_ENDPOINT LANGSMITH_GATEWAY', elsewhere.url),
    ...all('LANGSMITH_TRACING LANGSMITH_TRACING_V2 LANGCHAIN_TRACING LANGCHAIN_TRACING_V2 LANGCHAIN_VERBOSE', 'true'),
    ...all('OPENAI_LOG ANTHROPIC_LOG', 'debug'),
    LANGCHAIN_CALLBACKS_BACKGROUND: 'false',
  })
  const statuses = Object.fromEntries(json().trials.map(({ model, status }) => [model, status]))
  expect(statuses).toEqual({ openai: 'pass', 'openai-responses': 'pass', anthropic: 'pass' })
  expect(JSON.stringify(server.requests)).not.toContain('inherited')
  expect(elsewhere.requests).toEqual([])
})
