import { join } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { ROOT } from '../../support/cli'
import { runProject } from '../../support/engine'
import { lacksPython } from '../../support/needs'
import { read, tempProject, weatherTool, writeFiles } from '../../support/project'
import { chatReply, startModel, startServer } from '../../support/server'
import { WIRES } from '../../support/wires'
import { canonical, exportProject, run, typeErrors } from './support/exported'

vi.setConfig({ testTimeout: 300_000 })

/** As from a server that gives every reply the same ID, and numbers the calls anew in each turn. */
function withFixedIds(turn) {
  const reply = chatReply(turn)
  reply.choices[0].message.tool_calls?.forEach((call, index) => (call.id = `call_${index}`))
  return { ...reply, id: 'chatcmpl-1' }
}

describe('the agent', () => {
  for (const format of ['ts', 'python'] as const) {
    test.skipIf(format === 'python' && lacksPython())(
      `holds the conversation that Callsheet held, as ${format}`,
      async () => {
        const calls = ['Beijing', 'Atlantis'].map((city) => ['get_weather', { city }])
        const model = await startModel(withFixedIds(calls), withFixedIds('It is warm.'))
        const settings = {
          apiKeyEnv: 'TEST_KEY',
          temperature: 0.5,
          extraBody: { top_k: 20 },
          parallelToolCalls: true,
          headers: { 'x-team': '{{env.TEST_KEY}}' },
        }
        const dir = tempProject({
          'callsheet.yaml': { ...model.settings(settings), system: 'Be brief.\nToday is {{now}}.' },
          'tools/get_weather.yaml': weatherTool,
          'cases/all.yaml': [{ id: 'one', input: 'Weather?' }],
        })
        vi.stubEnv('TEST_KEY', 'key-from-the-environment')
        await runProject(dir)
        const { drive } = await exportProject(dir, { format, agent: true })
        expect((await drive({ ask: 'Weather?' })).answer).toBe('It is warm.')

        const [tested, exported] = [1, 3].map((index) => {
          const { body, headers, url } = model.requests[index]!
          const { stream: _stream, messages, ...rest } = body
          const said = messages.map(({ role, content }) => [role, (content ?? '').replace(/\d{4}-\d\d-\d\d/, 'DATE')])
          return canonical({ ...rest, said, url, key: headers.authorization, team: headers['x-team'] })
        })
        expect(exported).toBe(tested)
        expect(exported).toContain('["tool","No weather for that city."]')
      },
    )
  }
})

describe.each(WIRES.slice(1))('the agent for $provider', (wire) => {
  test('sends the tools and the choice among them that Callsheet sent', async () => {
    // OpenAI lists a text's annotations even where it has none, and LangChain relies on that.
    const reply = JSON.stringify(wire.reply({ text: 'Hello' })).replace(
      '"output_text"',
      '"output_text","annotations":[]',
    )
    const model = await startServer(() => JSON.parse(reply))
    const dir = tempProject({
      'callsheet.yaml': model.settings({ provider: wire.provider, toolChoice: 'required', parallelToolCalls: false }),
      'tools/get_weather.yaml': weatherTool,
      'cases/all.yaml': [{ id: 'one', input: 'Weather?' }],
    })
    await runProject(dir)
    const { drive } = await exportProject(dir, { format: 'ts', agent: true })
    expect((await drive({ ask: 'Weather?' })).answer).toBe('Hello')
    const [tested, exported] = model.requests.map(({ url, body }) => [
      url,
      body.tools,
      body.tool_choice,
      body.parallel_tool_calls,
    ])
    expect(exported).toEqual(tested)
  })
})

describe('the Vitest file', () => {
  const weather = (city: unknown, more = {}) => ['get_weather', { place: city, ...more }]
  /** What the model does for each request, turn by turn. */
  const PLAYS = {
    both: [[weather('Beijing'), weather('beijing', { unit: 'celsius' })], 'It is 25.3.'],
    turns: [[weather('Beijing')], [weather('Atlantis')], 'Done.'],
    invalid: [[weather(1)], 'Sorry.'],
    loop: [[weather('Beijing')]],
    talk: ['Hello!'],
  }
  const call = (city: unknown, more = {}) => ({ tool: 'get_weather', args: { city }, ...more })
  const failing = { error: { $contains: 'No weather' } }
  const CASES = {
    'pass-pairing': {
      input: 'both',
      expect: {
        calls: [call({ $text: 'beijing' }), call('Beijing', { result: { temp: 25.3 } })],
        answer: { $contains: '25.3' },
      },
    },
    'pass-steps': {
      input: 'turns',
      expect: { calls: [call('Atlantis', { step: 2, ...failing }), call('Beijing', { step: 1 })] },
    },
    'pass-alternative': {
      input: 'talk',
      expect: [{ calls: [call('Oslo')] }, { calls: [call('Oslo', { optional: true })] }],
    },
    'pass-extra': { input: 'turns', expect: { calls: [call('Beijing')], extraCalls: true } },
    'pass-first-turn': {
      input: 'turns',
      firstTurn: true,
      expect: { calls: [call('Beijing', { step: 1, result: 0 }), call('Oslo', { step: 2 })] },
    },
    'pass-fixtures': {
      input: 'both',
      fixtures: { get_weather: [{ when: { city: { $any: true } }, result: 1 }] },
      expect: { calls: [call('Beijing', { result: 1 })], extraCalls: true },
    },
    'pass-history': {
      messages: [
        { role: 'system', content: 'It is {{now}}.' },
        { role: 'user', content: 'Earlier' },
        {
          role: 'assistant',
          tool_calls: [{ id: 'a', function: { name: 'get_weather', arguments: '{"city":"Oslo"}' } }],
        },
        { role: 'tool', tool_call_id: 'a', content: 'cold' },
        { role: 'user', content: 'talk' },
      ],
      expect: { calls: [] },
    },
    'pass-alone': { call: { tool: 'get_weather', args: { city: 'Atlantis' } }, expect: failing },
    'fail-alone': { call: { tool: 'get_weather', args: { city: 'Atlantis' } } },
    'fail-args': { input: 'both', expect: { calls: [call('Beijing'), call('Beijing')] } },
    'fail-order': {
      input: 'turns',
      expect: { calls: [call('Atlantis', { step: 1, ...failing }), call('Beijing', { step: 2 })] },
    },
    'fail-extra': { input: 'both', expect: { calls: [call('Beijing')] } },
    'fail-error': { input: 'turns', expect: { calls: [call('Atlantis'), call('Beijing')] } },
    'fail-invalid': { input: 'invalid', firstTurn: true, expect: { calls: [call(1)] } },
    'fail-loop': { input: 'loop', maxSteps: 2 },
    'fail-answer': { input: 'talk', expect: { answer: 'Bye' } },
  }

  test('gives each case the verdict that Callsheet gives it', async () => {
    const model = await startServer(({ body: { messages } }) => {
      const asked = messages.findLastIndex(({ role }) => role === 'user')
      const turns = PLAYS[messages[asked].content]
      const played = messages.slice(asked).filter(({ role }) => role === 'assistant').length
      return withFixedIds(turns[played] ?? turns.at(-1))
    })
    const dir = tempProject({
      'callsheet.yaml': model.settings({}, { repeats: 2 }),
      'tools/get_weather.yaml': weatherTool,
      'variants/place.yaml': { tools: { get_weather: { renameArgs: { city: 'place' } } } },
      'cases/all.yaml': Object.entries(CASES).map(([id, rest]) => ({ id, ...rest })),
    })
    const expected = Object.fromEntries(Object.keys(CASES).map((id) => [id, id.slice(0, 4)]))
    const { trials } = await runProject(dir, { variants: ['place'] })
    expect(Object.fromEntries(trials.map((trial) => [trial.case, trial.status]))).toEqual(expected)

    const { home } = await exportProject(dir, { format: 'ts-class', tests: true, variant: 'place' })
    await run(
      process.execPath,
      [
        join(ROOT, 'node_modules/vitest/vitest.mjs'),
        'run',
        '--no-cache',
        '--reporter=json',
        '--outputFile=report.json',
      ],
      { cwd: home },
    )
    const results = JSON.parse(read(home, 'report.json')).testResults[0].assertionResults
    expect(Object.fromEntries(results.map(({ title, status }) => [title, status.slice(0, 4)]))).toEqual(expected)
    expect(results.find(({ title }) => title === 'fail-args').failureMessages[0]).toContain('"tool": "get_weather"')

    // One run of the compiler also serves the other providers, and a project with no real model.
    for (const name of ['claude', 'responses', 'mock']) {
      const models = {
        claude: {
          provider: 'anthropic',
          model: 'm',
          baseUrl: `${model.url}/v1?version=1`,
          toolChoice: 'required',
          extraBody: { top_k: 1 },
        },
        responses: { provider: 'openai-responses', model: 'm', timeoutMs: 1000, maxTokens: 9 },
      }
      writeFiles(dir, { 'callsheet.yaml': { version: 1, models } })
      await exportProject(dir, { format: 'ts', tests: true, plainZod: true, model: name }, join(home, name))
    }
    expect(await typeErrors(home)).toBe('')
  })
})
