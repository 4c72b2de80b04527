import { asText, clip } from './json.js'
import { matches } from './match.js'
import { DEFAULT_TIMEOUT_MS, timeoutError } from './timeout.js'

export interface Fixture {
  /** A pattern for the arguments. Only the keys that it lists are checked. */
  when?: unknown
  result?: unknown
  error?: string
  delayMs?: number
}

/** Answers with the first fixture that fits the arguments. */
export async function playFixtures(
  fixtures: Fixture[],
  args: unknown,
  timeoutMs = DEFAULT_TIMEOUT_MS,
): Promise<string> {
  const fixture = fixtures.find(({ when }) => when === undefined || matches(when, args, { extraKeys: true }))
  if (!fixture) throw new Error(`No fixture fits the arguments ${clip(asText(args), 200)}.`)
  const { delayMs = 0 } = fixture
  if (delayMs > 0) await new Promise((resolve) => setTimeout(resolve, Math.min(delayMs, timeoutMs)))
  if (delayMs > timeoutMs) throw timeoutError(timeoutMs)
  if (fixture.error !== undefined) throw new Error(fixture.error)
  return asText(fixture.result)
}
