import { expect, test } from 'vitest'
import { changesOf } from '#shared/variants/changes'
import { weatherTool } from '../../support/project'

test('lists each changed text, and none that a variant merely repeats', () => {
  const overlay = {
    name: weatherTool.name,
    parameters: { properties: { city: { description: 'In English.' } }, required: [] },
    renameArgs: { unit: 'scale' },
  }
  expect(
    changesOf(
      { settings: { version: 1, system: 'Help.' }, tools: { w: weatherTool } },
      { system: '', tools: { w: overlay } },
    ),
  ).toEqual([
    { part: 'System prompt', before: 'Help.', after: '' },
    { part: '`w` required of the schema', before: '["city"]', after: '[]' },
    { part: '`w` description of `city`', before: '', after: 'In English.' },
    { part: '`w` name of `unit`', before: 'unit', after: 'scale' },
  ])
})
