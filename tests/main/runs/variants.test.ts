import { expect, test } from 'vitest'
import { runProject } from '../../support/engine'
import { tempProject } from '../../support/project'

const taking = (key: string) => ({ type: 'object', properties: { [key]: { type: 'number' } }, required: [key] })
const call = { tool: 'double', args: { n: 10 } }
const asked = (expected: object, rest = {}) => ({
  input: 'Double 10',
  script: [{ calls: [call] }, { text: '20' }],
  expect: { calls: [{ ...call, ...expected }] },
  ...rest,
})
const alone = (expected: object) => ({ call, expect: expected })
const atMostFive = { parameters: { properties: { n: { maximum: 5 } } } }
const inWords = { fixtures: [{ result: 'It is 20.' }] }

function run(overlay: object, testCase: object, request = {}) {
  const dir = tempProject({
    'tools/double.yaml': { parameters: taking('n'), fixtures: [{ when: { n: 10 }, result: 20 }] },
    'cases/all.yaml': [{ id: 'ten', ...testCase }],
    'variants/v.yaml': { tools: { double: overlay } },
  })
  return runProject(dir, { models: ['script'], variants: ['v'], ...request })
}

test.each([
  [atMostFive, asked({ args: { n: { $near: 10, $within: 1 } } }), 'never allows `n`'],
  [atMostFive, alone({ result: 20 }), 'never allows `n`'],
  [inWords, asked({ result: 20 }), 'no fixture of `double` returns 20'],
  [{ fixtures: [{ error: 'Down.' }] }, asked({}), 'no fixture of `double` returns a result'],
])('%j is refused for %j', async (overlay, testCase, reason) => {
  await expect(run(overlay, testCase)).rejects.toThrow(new RegExp(`case \`ten\` impossible.*${reason}`))
})

test.each([
  [{ parameters: { properties: { n: { maximum: 10 } } } }, asked({ args: { n: { $min: 10 } } }), {}],
  [atMostFive, alone({ error: { $any: true } }), {}],
  [inWords, asked({ result: { $contains: '20' } }), {}],
  [inWords, asked({ result: 20 }), { firstTurn: true }],
  [inWords, asked({ result: 20 }, { fixtures: { double: [{ result: 20 }] } }), {}],
  [{ replaceParameters: taking('n'), renameArgs: { n: 'number' } }, asked({ result: 20 }), {}],
  [{ replaceParameters: taking('number'), renameArgs: { n: 'number' } }, asked({ result: 20 }), {}],
])('%j runs and passes %j', async (overlay, testCase, request) => {
  expect((await run(overlay, testCase, request)).trial.status).toBe('pass')
})
