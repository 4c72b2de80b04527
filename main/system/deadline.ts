import { createContext, Script } from 'node:vm'
import { UserError } from '#shared/errors'
import { toJson } from '#shared/json-text'
import { clip, listNames } from '#shared/text'

const LEAST_MS = 1000
/** Sound work takes longer on a large subject, such as a case that expects a thousand calls. */
const CHARACTERS_PER_MS = 20

/** A pattern that backtracks without end. The project is at fault, so no model is judged by it. */
export class RunawayPattern extends UserError {}

const context = createContext({ work: undefined })
const script = new Script('work()')
/** By the patterns' text, so that one which many trials share holds the process up only once. */
const runaways = new Map<string, RunawayPattern>()

/**
 * Runs pure code that applies users' patterns. A pattern can backtrack without end, and only V8's own watchdog can
 * interrupt it. That costs a thread, so it is armed only where `subject` mentions a pattern.
 */
export function withPatternDeadline<T>(subject: unknown, work: () => T): T {
  const text = toJson(subject) ?? ''
  if (!/"(\$regex|pattern|patternProperties|format)":/.test(text)) return work()
  const patterns = patternsIn(subject)
  const key = toJson(patterns)
  const known = runaways.get(key)
  if (known) throw known
  const timeout = LEAST_MS + Math.floor(text.length / CHARACTERS_PER_MS)
  const started = process.cpuUsage()
  // On a busy machine the time may have gone to others.
  while (process.cpuUsage(started).user / 1000 < timeout / 2) {
    context.work = work
    try {
      return script.runInContext(context, { timeout }) as T
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error
    } finally {
      context.work = undefined
    }
  }
  if (patterns.length === 0) throw new UserError('Checking a `format` took too long for this value.')
  const names = listNames(patterns.map((pattern) => clip(pattern, 60)))
  const error = new RunawayPattern(
    `${patterns.length > 1 ? 'One of the patterns' : 'The pattern'} ${names} backtracks without end. Look for a repeat inside a repeat, such as (a+)+.`,
  )
  runaways.set(key, error)
  throw error
}

function patternsIn(value: unknown): string[] {
  if (typeof value !== 'object' || value === null) return []
  return Object.entries(value).flatMap(([key, item]: [string, unknown]) => {
    if (typeof item === 'string') return key === '$regex' || key === 'pattern' ? [item] : []
    return [...(key === 'patternProperties' ? Object.keys(item ?? {}) : []), ...patternsIn(item)]
  })
}
