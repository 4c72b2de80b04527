import { expect, test } from 'vitest'
import { withCaseFixtures, withOutage } from '#shared/format/outage'

const calls = [{ tool: 'weather', args: { city: 'Paris' } }, { tool: 'clock' }]

test('a staged outage is expected of that tool alone, for as long as it lasts', () => {
  const testCase = { id: 'paris', input: 'Paris?', expect: [{ calls }, { answer: 'No.' }] }
  const down = withOutage(testCase, 'weather')
  expect(down.expect).toEqual([{ calls: [{ ...calls[0], error: { $any: true } }, calls[1]] }, { answer: 'No.' }])
  expect(withCaseFixtures(down, 'weather', [{ result: 20 }]).expect).toStrictEqual(testCase.expect)
  expect(withCaseFixtures(down, 'weather', undefined)).toStrictEqual(testCase)
})

test('a result or an error that the user asked for stays', () => {
  const testCase = {
    id: 'paris',
    input: 'Paris?',
    expect: {
      calls: [
        { tool: 'weather', error: { $contains: 'later' } },
        { tool: 'weather', result: 20 },
      ],
    },
  }
  const down = withOutage(testCase, 'weather')
  expect(down.expect).toStrictEqual(testCase.expect)
  expect(withCaseFixtures(down, 'weather', undefined)).toStrictEqual(testCase)
})
