import { matches } from '#shared/matchers/match'
import { quote } from '#shared/text'
import { withPatternDeadline } from '../system/deadline'
import { timeoutMessage, type BodyCall, type Outcome } from './bodies'

/** Answers with the first fixture that fits the arguments. */
export async function playFixture({ tool: { fixtures }, args, timeoutMs, signal }: BodyCall): Promise<Outcome> {
  if (!fixtures) return { result: 'ok' }
  const fixture = withPatternDeadline(
    fixtures.map(({ when }) => when),
    () => fixtures.find(({ when }) => when === undefined || matches(when, args, { extraKeys: true })),
  )
  if (!fixture) return { error: `No fixture fits the arguments ${quote(args, 200)}.` }
  const { delayMs = 0, error, result = null } = fixture
  if (delayMs > 0) await sleep(Math.min(delayMs, timeoutMs), signal)
  if (delayMs > timeoutMs) return { error: timeoutMessage(timeoutMs) }
  return error === undefined ? { result } : { error }
}

/** Not Node's own, so that exported code needs none of its modules. */
function sleep(milliseconds: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted()
    const stop = (): void => (clearTimeout(timer), reject(signal.reason))
    const timer = setTimeout(() => resolve(signal.removeEventListener('abort', stop)), milliseconds)
    signal.addEventListener('abort', stop)
  })
}
