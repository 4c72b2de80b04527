import { afterEach, describe, expect, test, vi } from 'vitest'
import { tempProject, writeFiles } from '../../support/project'
import { startServer } from '../../support/server'
import { openAsWindow } from '../../support/window'
import { weatherCall, WIRES } from '../../support/wires'

const [chat] = WIRES
afterEach(() => vi.unstubAllEnvs())

async function askAbout(method: string, respond, model = {}) {
  const server = await startServer(respond)
  const { ask } = await openAsWindow(tempProject({ '.env': 'MY_KEY=sk-0123456789' }))
  return { answer: await ask(method, { model: server.settings(model).models.local }), requests: server.requests }
}

describe.each(WIRES)('$provider', (wire) => {
  const { provider } = wire

  test('lists the endpoint’s models, with the key', async () => {
    const list = { data: [{ id: 'qwen3:4b' }, { id: 'models/gemini-flash' }, { id: 'a' }, { id: 'a' }, {}] }
    const { answer, requests } = await askAbout('models.list', () => list, { provider, apiKeyEnv: 'MY_KEY' })
    expect(answer).toEqual(['a', 'gemini-flash', 'qwen3:4b'])
    expect(requests).toMatchObject([
      { method: 'GET', url: provider === 'anthropic' ? '/v1/models?limit=1000' : '/v1/models' },
    ])
    expect(JSON.stringify(requests[0].headers)).toContain('sk-0123456789')
  })

  test('a connection passes once a tool is called and its result is used', async () => {
    const respond = ({ body }) => wire.reply(wire.results(body)[0] ?? { calls: [weatherCall(wire)] })
    const { answer, requests } = await askAbout('models.test', respond, { provider, toolChoice: 'my_own_tool' })
    expect(answer.map(({ status }) => status)).toEqual(['pass', 'pass', 'pass'])
    expect(requests[0].body).not.toHaveProperty('tool_choice')
  })
})

test('a list that fails says why', async () => {
  await expect(askAbout('models.list', (_, response) => response.end('<html>'))).rejects.toThrow(
    'no list of models: "<html>"',
  )
  await expect(askAbout('models.list', (_, response) => response.writeHead(401).end())).rejects.toThrow('wants a key')
})

const calls = (call = {}) => chat.reply({ calls: [weatherCall(chat, call)] })
test.each([
  ['a refused key', [401], 'fail', /wants a key/],
  ['an answer with no call', [chat.reply({ text: 'Sunny.' })], 'pass fail', /answered "Sunny\." instead/],
  ['a call as text', [chat.reply({ text: '<tool_call>get_weather' })], 'pass fail', /chat template/],
  ['invalid arguments', [calls({ args: '{}' }), calls()], 'pass fail', /Invalid arguments/],
  ['a refused result', [calls(), 400], 'pass pass fail', /400 from/],
  ['repairs and a loop', [calls({ id: '' }), calls()], 'pass pass warn warn', /called a tool again/],
])('testing a connection reports %s', async (_, replies, statuses, detail) => {
  const { answer } = await askAbout('models.test', (_request, response, index) =>
    typeof replies[index] === 'number' ? response.writeHead(replies[index]).end() : replies[index],
  )
  expect(answer.map(({ status }) => status).join(' ')).toBe(statuses)
  expect(answer.at(-1).detail).toMatch(detail)
})

test('a key that no header can carry is refused without being quoted', async () => {
  vi.stubEnv('MY_KEY', 'sk-你的密钥')
  await expect(askAbout('models.test', () => ({}), { apiKeyEnv: 'MY_KEY' })).rejects.toThrow(
    /^The header `authorization` holds[ -~]*$/,
  )
})

test('the usual variables are offered as a model, until the project has it', async () => {
  for (const name of ['OPENAI_API_KEY', 'OPENAI_BASE_URL', 'MODEL_NAME']) vi.stubEnv(name, '')
  const dir = tempProject()
  const { ask } = await openAsWindow(dir)
  expect(await ask('models.offer')).toBeNull()
  vi.stubEnv('OPENAI_API_KEY', 'sk-0123456789')
  writeFiles(dir, { '.env': 'OPENAI_BASE_URL=https://llm.example/v1\nMODEL_NAME=qwen-plus' })
  const model = { model: 'qwen-plus', baseUrl: 'https://llm.example/v1', apiKeyEnv: 'OPENAI_API_KEY' }
  expect(await ask('models.offer')).toEqual({ variables: ['OPENAI_API_KEY', 'OPENAI_BASE_URL', 'MODEL_NAME'], model })
  writeFiles(dir, { 'callsheet.yaml': { version: 1, models: { mine: model } } })
  await ask('project.read')
  expect(await ask('models.offer')).toBeNull()
})
