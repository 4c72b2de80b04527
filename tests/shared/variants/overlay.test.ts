import fc from 'fast-check'
import { expect, test } from 'vitest'
import { withValueAt } from '#shared/json'
import { overlayTool } from '#shared/runs/applied-variant'
import { changesNothing, showArgumentAs, reword, withOverlay } from '#shared/variants/overlay'
import { weatherTool } from '../../support/project'

test('an overlay holds only what differs, and vanishes when that is typed back', () => {
  const parameters = withValueAt(weatherTool.parameters, ['properties', 'city', 'description'], '城市')
  const overlay = reword('get_weather', weatherTool, { description: 'New.' }, { parameters })
  expect(overlay).toEqual({ description: 'New.', parameters: { properties: { city: { description: '城市' } } } })

  const restored = reword('get_weather', weatherTool, overlay, weatherTool)
  const renamedBack = showArgumentAs(showArgumentAs(restored, 'city', 'place'), 'city', 'city')
  expect(withOverlay({ tools: { get_weather: overlay } }, 'get_weather', renamedBack)).toEqual({})
  expect([changesNothing({ tools: { get_weather: {} } }), changesNothing({ system: '' })]).toEqual([true, false])
})

test('the model sees exactly the schema that was typed, nulls and the order of keys included', () => {
  const key = fc.constantFrom('a', 'b', 'c')
  const leaf = fc.constantFrom(null, 1, 'text', [], [null])
  const schema = fc.dictionary(key, fc.oneof(leaf, fc.dictionary(key, fc.oneof(leaf, fc.dictionary(key, leaf)))))
  fc.assert(
    fc.property(schema, schema, schema, (original, earlier, typed) => {
      const tool = { parameters: original }
      const overlay = reword('t', tool, reword('t', tool, {}, { parameters: earlier }), { parameters: typed })
      expect(JSON.stringify(overlayTool(tool, overlay).parameters)).toBe(JSON.stringify(typed))
    }),
    { seed: 1, numRuns: 500 },
  )
})
