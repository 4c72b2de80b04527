import { expect, test } from 'vitest'
import { loadTokenEstimator } from '#shared/lint/tokens'

test('counts text and definitions offline', { timeout: 30_000 }, async () => {
  const { ofText, ofDefinition } = await loadTokenEstimator()
  expect(ofText('')).toBe(0)
  expect(ofText('Current weather for one city.')).toBe(6)
  expect(ofText('<|endoftext|>')).toBeGreaterThan(1)
  expect(ofText('a'.repeat(16_000))).toBe(2000)
  const definition = { name: 'f', description: '', parameters: {} }
  expect(ofDefinition({ ...definition, description: '查询一个城市的天气' })).toBeGreaterThan(ofDefinition(definition))
})
