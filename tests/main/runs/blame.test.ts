import { expect, onTestFinished, test } from 'vitest'
import { StoredRun } from '#main/history/stored-run'
import { acceptActual } from '#shared/judge/accept'
import { diffLines } from '#shared/judge/diff-lines'
import { runProject } from '../../support/engine'
import { tempProject, weatherTool } from '../../support/project'
import { chatReply, startServer } from '../../support/server'

const DOWN = null
const weather = (city) => ['get_weather', { city }]
const add = (a) => ['add', { a }]
const beijing = { tool: 'get_weather', args: { city: 'Beijing' } }
const sum = { tool: 'add', result: 2.8 }
const inSteps = {
  calls: [
    { ...beijing, step: 1 },
    { ...sum, step: 2 },
  ],
}

async function judged(testCase, turns = []) {
  const server = await startServer((_, response, index) =>
    turns[index] === DOWN ? response.writeHead(400).end('{"error":"Down"}') : chatReply(turns[index] ?? 'Done.'),
  )
  onTestFinished(server.close)
  const whole = { id: 'case', ...(!testCase.call && { input: 'How warm?' }), ...testCase }
  const { trial, workspace, record } = await runProject(
    tempProject({
      'callsheet.yaml': server.settings(),
      'tools/get_weather.yaml': weatherTool,
      'tools/add.yaml': { fixtures: [{ result: 30 }] },
      'cases/all.yaml': [whole],
    }),
  )
  return { trial, testCase: whole, verdict: new StoredRun(workspace.history, record.id).verdict(trial) }
}

// prettier-ignore
test.each([
  ['an earlier step was skipped', inSteps, [[add(0)]], ['missing-call']],
  ['it was called too early', inSteps, [[weather('Beijing'), add(0)]], ['wrong-order']],
  ['an earlier call was wrong', inSteps, [[weather('BEIJING')], [add(0)]], ['wrong-args']],
  ['its own arguments were wrong', { calls: [beijing] }, [[weather('Atlantis')]], ['wrong-args']],
  ['unchecked arguments stood in for a missing call', { calls: [beijing, sum] }, [[add(0)]], ['missing-call']],
  ['all before it was right', inSteps, [[weather('Beijing')], [add(25.3)]], ['wrong-result']],
  ['a later step was never reached', { calls: [{ tool: 'get_weather', step: 1 }, { ...sum, step: 2 }] }, [[weather('Atlantis')], 'Hm.'], ['tool-error', 'missing-call']],
])('a bad outcome where %s', async (_, expectation, turns, causes) => {
  expect((await judged({ expect: expectation }, turns)).trial.causes).toEqual(causes)
})

// prettier-ignore
test.each([
  ['a forbidden call', { calls: [] }, [add(1)], 'extra-call'],
  ['wrong arguments', { calls: [beijing] }, [weather('BEIJING')], 'wrong-args'],
  ['a skipped step', inSteps, [add(0)], 'missing-call'],
  ['a right call', { ...inSteps, answer: 'x' }, [weather('Beijing')], 'error'],
  ['a call that may still be mended', { calls: [beijing], extraCalls: true }, [weather('BEIJING')], 'error'],
  ['a call that another alternative allows', [{ calls: [] }, inSteps], [weather('Beijing')], 'error'],
])('an endpoint error after %s', async (_, expectation, first, outcome) => {
  const { trial } = await judged({ expect: expectation }, [first, DOWN])
  expect(trial.cause ?? trial.status).toBe(outcome)
})

test('the diff names an expected result as a result, where the tool fails', async () => {
  const { verdict } = await judged({ call: { tool: 'get_weather', args: { city: 'Oz' } }, expect: { result: 'hi' } })
  expect(
    diffLines(verdict)
      .filter(({ kind }) => kind === 'outcome')
      .map(({ label, expected, actual }) => [label, expected, actual]),
  ).toEqual([
    ['result', '"hi"', undefined],
    ['error', undefined, '"No weather for that city."'],
  ])
})

test.each([
  [{}, [[weather('Beijing')]], { calls: [beijing] }],
  [{}, [], { calls: [] }],
  [{ call: beijing }, [], { result: { temp: 25.3 } }],
])('a case with no expectation is skipped, and can be accepted %#', async (rest, turns, accepted) => {
  const { trial, verdict, testCase } = await judged(rest, turns)
  expect(trial.status).toBe('skipped')
  expect(acceptActual(testCase, verdict, false).expect).toEqual(accepted)
})

test('a case with no expectation still fails where something went wrong', async () => {
  expect((await judged({}, [''])).trial.cause).toBe('empty-reply')
})
