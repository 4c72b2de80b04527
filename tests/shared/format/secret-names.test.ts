import { expect, test } from 'vitest'
import { bareSecretIn, secretUsers, toVariableName, variableNameMistake } from '#shared/format/secret-names'

test('lists each variable with all that use it', () => {
  const project = {
    settings: {
      models: { m: { model: 'm', apiKeyEnv: 'A', headers: { x: '{{env.A}} {{ env.B }}' } } },
      mcpServers: { s: { command: 'x', env: { X: '{{env.B}}' } } },
    },
    tools: { h: { http: { url: '{{env.C}}' } }, c: { code: './c.ts#f' }, d: { description: '{{env.NOT_FILLED}}' } },
    sources: { 'tools/c.ts': 'process.env.C + process.env["D"]' },
  }
  expect(Object.fromEntries(secretUsers(project))).toEqual({
    A: ['model m'],
    B: ['model m', 'MCP server s'],
    C: ['tool h', 'tool c'],
    D: ['tool c'],
  })
})

test.each([
  ['Authorization', 'Bearer sk-0123456789ab', 'sk-0123456789ab'],
  ['api_key', '0123456789ab', '0123456789ab'],
  ['Authorization', 'Bearer {{env.A_LONG_NAME}}', undefined],
  ['keywords', '{{args.search_words}}', undefined],
  ['Accept', 'application/json', undefined],
])('%s: %s holds the bare key %s', (name, value, key) => {
  expect(bareSecretIn(name, value)).toBe(key)
})

test('a key is not taken for a variable’s name, and a suggested name is always one', () => {
  for (const key of ['sk-abc', `gsk_${'a1B2'.repeat(8)}`])
    expect(variableNameMistake(key)).toContain('not the key itself')
  const names = ['lm-studio', '4o mini', '通义'].map(toVariableName)
  expect(names).toEqual(['LM_STUDIO_API_KEY', 'O_MINI_API_KEY', 'API_KEY'])
  expect([...names, 'AZURE_OPENAI_GPT4_EASTUS2_KEY'].filter(variableNameMistake)).toEqual([])
})
