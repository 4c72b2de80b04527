import { expect, test } from 'vitest'
import { settingsSchema } from '#shared/format/settings'
import { PRESETS } from '#shared/models/presets'

test('the presets make valid models with distinct IDs, and none sends its key to another provider', () => {
  const models = PRESETS.map(({ id, settings, exampleUrl }) => [id, { model: 'm', baseUrl: exampleUrl, ...settings }])
  const parsed = settingsSchema.parse({ version: 1, models: Object.fromEntries(models) }).models!
  expect(Object.keys(parsed)).toHaveLength(PRESETS.length)
  const atDefaultAddress = Object.values(parsed).filter(({ baseUrl }) => !baseUrl)
  expect(atDefaultAddress.map(({ provider, apiKeyEnv }) => [provider, apiKeyEnv])).toEqual([
    [undefined, 'OPENAI_API_KEY'],
    ['openai-responses', 'OPENAI_API_KEY'],
    ['anthropic', 'ANTHROPIC_API_KEY'],
  ])
})
