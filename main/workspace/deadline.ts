import { createContext, Script } from 'node:vm'
import { UserError } from '#shared/errors'

const PATTERN_DEADLINE_MS = 2000

const context = createContext({ work: undefined })
const script = new Script('work()')

/**
 * Runs code that applies users' patterns. A pattern can backtrack without end, and only V8's own watchdog can
 * interrupt it. That costs a thread, so it is armed only where `subject` mentions a pattern.
 */
export function withPatternDeadline<T>(subject: unknown, work: () => T): T {
  if (!/"(\$regex|pattern|patternProperties|format)":/.test(JSON.stringify(subject) ?? '')) return work()
  context.work = work
  try {
    return script.runInContext(context, { timeout: PATTERN_DEADLINE_MS }) as T
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error
    throw new UserError(
      `A pattern was still matching after ${PATTERN_DEADLINE_MS / 1000} s: it backtracks without end. Look for a repeat inside a repeat, such as (a+)+.`,
    )
  } finally {
    context.work = undefined
  }
}
