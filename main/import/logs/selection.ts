// Which of a log's cases come in: each request once, and of those the ones that the user's filters and sample leave.
import { createHash } from 'node:crypto'
import { UserError } from '#shared/errors'
import { expectedCalls, messagesOf, textOf, type Case } from '#shared/format/case'
import type { LogSummary } from '#shared/import/found'
import type { LogFilter } from '#shared/import/source'
import type { Json } from '#shared/json'
import { toJson } from '#shared/json-text'
import { suggest } from '#shared/text'
import type { LoggedCase } from './logged-case'
import { toolNameOf } from './traces'

export interface Candidate {
  testCase: LoggedCase
  id: string | undefined
  tools: Json[]
  where: string
  hasError: boolean
}

export class Selection {
  #byRequest = new Map<string, Candidate>()
  /** The requests that a longer case begins with, and judges too. */
  #continued = new Set<string>()
  #called = new Set<string>()
  #all = new Set<string>()
  #failed = new Set<string>()
  #matching = 0

  constructor(private readonly filter: LogFilter) {}

  add(candidate: Candidate): void {
    const { tool, errors } = this.filter
    const keys = requestKeys(candidate)
    const key = keys.pop()!
    const called = expectedCalls(candidate.testCase as Case).map((call) => call.tool)
    this.#all.add(key)
    if (candidate.hasError) this.#failed.add(key)
    for (const name of called) this.#called.add(name)
    if ((tool && !called.includes(tool)) || (errors && candidate.hasError !== (errors === 'only'))) return
    this.#matching++
    for (const earlier of keys) this.#continued.add(earlier)
    const known = this.#byRequest.get(key)
    // A log with a record for each model call repeats the request, each time with more of what followed.
    if (!known || carriesOn(candidate.testCase, known.testCase))
      this.#byRequest.set(key, known && candidate.id ? { ...candidate, id: known.id } : candidate)
  }

  finish(): { chosen: Candidate[]; summary: LogSummary; repeats: number } {
    const { tool, sample } = this.filter
    const tools = [...this.#called].sort()
    if (tool && !this.#called.has(tool))
      throw new UserError(`The log holds no call of \`${tool}\`.${suggest(tool, tools)}`, { code: 'no-tools' })
    const keys = [...this.#byRequest.keys()].filter((key) => !this.#continued.has(key))
    // The keys are hashes, so their order is random, and the same at every import.
    const sampled = new Set(sample ? keys.toSorted().slice(0, sample) : keys)
    return {
      chosen: keys.filter((key) => sampled.has(key)).map((key) => this.#byRequest.get(key)!),
      summary: { cases: this.#all.size, withErrors: this.#failed.size, tools },
      repeats: this.#matching - keys.length,
    }
  }
}

/** One for the case's request, and one more for each follow-up. A clock in the system prompt makes no new request. */
function requestKeys({ testCase, tools }: Candidate): string[] {
  const { system = '', followUps = [] } = testCase
  const hash = createHash('sha1').update(toJson([system.replace(/\d+/g, ''), tools.map(toolNameOf)]))
  const ask = (content: unknown): string => hash.update(toJson(content)).copy().digest('base64')
  const opening = messagesOf(testCase as Case).filter(({ role }) => role === 'user')
  const keys = opening.map((message) => ask(Array.isArray(message.content) ? message.content : textOf(message).trim()))
  return [keys.at(-1)!, ...followUps.map(({ input }) => ask(input.trim()))]
}

/** True where a case has all that another has, and more. */
function carriesOn(longer: LoggedCase, shorter: LoggedCase): boolean {
  const [more, fewer] = [longer, shorter].map((testCase) =>
    expectedCalls(testCase as Case).map(({ tool, args }) => toJson([tool, args])),
  ) as [string[], string[]]
  if (!shorter.expect) return longer.expect !== undefined
  const isCutShort = ({ firstTurn, expect, followUps }: LoggedCase): boolean =>
    Boolean(firstTurn || [followUps?.at(-1)?.expect ?? expect].flat()[0]?.extraCalls)
  if (!isCutShort(shorter) || !fewer.every((call, index) => call === more[index])) return false
  return more.length > fewer.length || !isCutShort(longer)
}

export function describeEmptyFilter({ tool, errors }: LogFilter): string {
  const which = `${errors === 'only' ? 'no' : 'every'} request${tool ? ` that calls \`${tool}\`` : ''}`
  return `The filter \`--errors ${errors}\` leaves no case from a log in which ${which} has an error.`
}
