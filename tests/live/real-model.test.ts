import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { cli, ROOT } from '../support/cli'
import { read, tempDir, writeFiles } from '../support/project'

const { LIVE_BASE_URL, LIVE_MODEL, LIVE_PROVIDER, LIVE_API_KEY, LIVE_MAX_TOKENS } = process.env
if (!LIVE_BASE_URL || !LIVE_MODEL) throw new Error('Name an endpoint in LIVE_BASE_URL, and its model in LIVE_MODEL.')

function exampleOnLiveModel(name: string) {
  const dir = tempDir()
  cpSync(join(ROOT, 'examples', name), dir, { recursive: true })
  const live = {
    provider: LIVE_PROVIDER,
    model: LIVE_MODEL,
    baseUrl: LIVE_BASE_URL,
    apiKeyEnv: LIVE_API_KEY && 'LIVE_API_KEY',
    temperature: 0,
    maxTokens: Number(LIVE_MAX_TOKENS) || undefined,
    timeoutMs: 600_000,
  }
  return writeFiles(dir, { 'callsheet.yaml': { ...parse(read(dir, 'callsheet.yaml')), models: { live } } })
}

/** How well the model does is printed, not asserted. The tests hold that every trial got a reply that could be judged. */
async function onLiveModel(command: string, example: string, ...flags: string[]) {
  const common = ['--model', 'live', '--concurrency', '1', '--repeats', '1', '--json']
  const result = await cli([command, exampleOnLiveModel(example), ...flags, ...common])
  expect([0, 1], result.stderr).toContain(result.code)
  return result.json()
}

test('runs an example', async () => {
  const { summary, trials } = await onLiveModel('run', 'weather-calculator')
  console.log(
    summary,
    trials.map((trial) => `\n${trial.case}: ${trial.cause ?? trial.status} ${trial.message}`).join(''),
  )
  expect(summary.errored).toBe(0)
  expect(trials.some((trial) => trial.usage.output > 0 && trial.calls.length > 0)).toBe(true)
})

test('compares two wordings', async () => {
  const { comparisons, requests } = await onLiveModel(
    'compare',
    'search-translate',
    '--variant',
    'thorough',
    '--first-turn',
  )
  const { scores, ...comparison } = comparisons[0]
  console.log(`${requests} requests`, JSON.stringify(comparison))
  expect(scores.length).toBeGreaterThanOrEqual(30)
  expect(comparison.leftOut).toEqual([])
})
