import type { Pattern } from '../../fix-first/fault'
import { holdsWords } from '../../fix-first/likeness'
import type { Case } from '../../format/case'
import type { Project } from '../../format/project'
import { asText, isObject, type Json } from '../../json'
import { toJson } from '../../json-text'
import { defaultOf, type SchemaCursor } from '../../schema/navigate'
import type { Blame } from '../blame'
import type { Demand, ToolText } from '../demands'

/** No sentence quotes a longer value. */
const LONGEST_VALUE = 80

/** All that a rule or a proposer knows of a text. Its cases are working cases, so a held-out one has no way in. */
export interface Subject extends ToolText {
  tools: Project['tools']
  system?: string
  /** Whether a call of the tool may change something outside. */
  mayWrite: boolean
  cases: Case[]
  /** What the cases expect of the tool's arguments. */
  demands: Demand[]
  /** The faults that the text answers for and that are still there, and then those that it had as written. */
  open: Blame[]
  earlier: Blame[]
  /** Its wordings so far, kept or not. */
  tried: string[]
}

export interface Rule {
  /** The faults that it is for. */
  patterns: Pattern[]
  /** Ways to say it, the likeliest first. `faults` are of its patterns, and `kept` is its sentence that has helped. */
  phrase(subject: Subject, faults: Blame[], language: Language, kept?: string): (string | false | undefined)[]
}

/** What a call may send for a parameter that the user did not name, or null. Sent to a tool that writes, a default could overwrite. */
export function fillerOf({ mayWrite }: Subject, parameter: SchemaCursor): Json {
  return mayWrite ? null : (defaultOf(parameter) ?? null)
}

/** A value from the system prompt, such as the user's ID, would mislead under another one. */
export function isFromSystem({ system, cases }: Subject, { case: id, request, due }: Demand): boolean {
  const holds = (text = ''): boolean => due.some((value) => holdsWords(text, asText(value)))
  return holds(cases.find((testCase) => testCase.id === id)?.system ?? system) && !holds(request)
}

/** A value as a description shows it. Double quotes would reach the model escaped, and a small one then learns less. */
export function literal(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(literal).join(', ')}]`
  if (isObject(value)) {
    const pairs = Object.entries<Json>(value).map(([key, item]) => `${literal(key)}: ${literal(item)}`)
    return `{${pairs.join(', ')}}`
  }
  const json = toJson(value)
  return typeof value === 'string' && !/['\\]/.test(json) ? `'${value}'` : json
}

export class Language {
  constructor(readonly isChinese: boolean) {}

  say(english: string, chinese: string): string {
    return this.isChinese ? chinese : english
  }

  /** Such as `'a', 'b' or 'c'`. */
  anyOf(values: Json[]): string {
    const quoted = values.map(literal)
    const head = quoted.slice(0, -1).join(this.say(', ', '、'))
    return head ? head + this.say(' or ', ' 或 ') + quoted.at(-1)! : quoted.join('')
  }

  sentences(...parts: (string | false | undefined)[]): string {
    return parts.filter(Boolean).join(this.say(' ', ''))
  }
}

/** Each value once, the commonest first, less those that are too long to quote or hold a `{{now}}`. */
export function commonest<T extends Json>(values: (T | undefined)[], most: number): T[] {
  const tallies = new Map<string, { value: T; times: number }>()
  for (const value of values) {
    if (value === undefined || value === null || value === '') continue
    const key = toJson(value)
    if (key.length <= LONGEST_VALUE && !key.includes('{{'))
      tallies.set(key, { value, times: (tallies.get(key)?.times ?? 0) + 1 })
  }
  return [...tallies.values()]
    .sort((left, right) => right.times - left.times)
    .slice(0, most)
    .map(({ value }) => value)
}

export function holdsForMost<T>(items: T[], holds: (item: T) => boolean): boolean {
  return items.filter(holds).length > items.length / 2
}
