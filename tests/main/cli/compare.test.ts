import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { cli, ROOT } from '../../support/cli'
import { tempDir, tempProject } from '../../support/project'
import { startServer } from '../../support/server'
import { casesAbout, describing, lookupTool, replyByWording, requestIn } from '../../support/wording'

async function project(reply = replyByWording) {
  const server = await startServer(({ body }) => reply(body))
  return tempProject({
    'callsheet.yaml': server.settings({}, { firstTurn: true }),
    'tools/lookup.yaml': lookupTool,
    'cases/all.yaml': [...casesAbout('news', 10), ...casesAbout('things', 10, 'lookup', { tags: ['things'] })],
    'variants/explicit.yaml': describing('Looks up things and news.'),
    'variants/terse.yaml': describing('Looks up.'),
    'variants/numeric.yaml': { tools: { lookup: { parameters: { properties: { topic: { type: 'number' } } } } } },
  })
}

test('--json prints the promised fields and nothing else', async () => {
  const { code, json } = await cli(['compare', await project(), '--variant', 'explicit', '--json'])
  expect(code).toBe(0)
  expect(json()).toMatchObject({ version: 1, requests: 40 })
  expect(json().comparisons).toMatchObject([
    {
      variant: 'explicit',
      model: 'local',
      cases: 20,
      baseRate: 0.5,
      rate: 1,
      delta: 0.5,
      p: 2 / 1024,
      verdict: 'better',
      regressed: [],
    },
  ])
  expect(json().comparisons[0].interval).toEqual([expect.closeTo(0.19, 2), expect.closeTo(0.72, 2)])
  expect(json().comparisons[0].improved).toHaveLength(10)
})

test('a worse variant exits 1, and its lost cases are listed', async () => {
  const { code, stdout } = await cli(['compare', await project(), '--variant', 'explicit', 'terse'])
  expect(code).toBe(1)
  expect(stdout).toMatch(/^`explicit` is better: \+50 points/)
  expect(stdout).toContain('`terse` is worse: -50 points')
  expect(stdout).toContain('things-3  1/1 → 0/1, run once')
})

test('an endpoint error exits 3, even where a variant is worse', async () => {
  const dir = await project((body) => (requestIn(body) === 'news question 1' ? { choices: [] } : replyByWording(body)))
  const { code, json, stderr } = await cli(['compare', dir, '--variant', 'terse', '--json'])
  expect(code).toBe(3)
  expect(json().comparisons).toMatchObject([{ verdict: 'worse', cases: 19, leftOut: ['news-1'] }])
  expect(stderr).toContain('2 trials ended in an error')
})

test('--stop-early and --seed reach the engine, and too few cases are announced', async () => {
  const flags = ['--variant', 'terse', '--stop-early', '--seed', '5', '--case', 'things-1', '--json']
  const { code, json, stderr } = await cli(['compare', await project(), ...flags])
  expect(code).toBe(0)
  expect(json()).toMatchObject({ seed: 5, comparisons: [{ test: 'sequential', regressed: ['things-1'] }] })
  expect(stderr).toContain('1 case is too few for a verdict')
})

test.each([
  [[], 'Say what to compare'],
  [['--variant', 'explict'], 'Did you mean `explicit`?'],
  [['--variant', 'base'], 'other than `base`'],
  [['--variant', 'numeric'], 'makes the case `news-1` impossible'],
  [['--variant', 'terse', '--tag', 'thing'], 'No case has the tag'],
  [['--variant', 'terse', '--model', 'script'], 'nothing to judge'],
])('%j exits 2', async (flags, message) => {
  const { code, stderr } = await cli(['compare', await project(), ...flags])
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)])
})

test('the example compares on the mock, and says what that shows', async () => {
  const dir = tempDir()
  cpSync(join(ROOT, 'examples/search-translate'), dir, { recursive: true })
  const { code, stdout } = await cli(['compare', dir, '--variant', 'thorough'])
  expect(code).toBe(0)
  expect(stdout.split('\n')[0]).toMatch(/^`thorough` is better: .* word overlap only/)
})
