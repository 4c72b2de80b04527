import { allowsAbsence, dueValues } from '../../fix-first/due-values'
import { holdsWords } from '../../fix-first/likeness'
import { alternativesOf, messagesOf, requestOf, type Case } from '../../format/case'
import { NO_PARAMETERS } from '../../format/tool'
import { asText, isObject, own, type Json, type JsonObject } from '../../json'
import { toJson } from '../../json-text'
import { isMatcher } from '../../matchers/matcher-syntax'
import { sum } from '../../numbers'
import { cursorAt, propertiesOf } from '../../schema/navigate'
import type { Blame } from '../blame'
import type { Demand } from '../demands'
import { hangsOnToday, maskOf, partsIn, usualParts } from './shapes'
import { fillerOf, type Language, type Subject } from './subject'

const LONGEST_REQUEST = 160
const LONGEST_CALL = 240

interface ExampleCall {
  testCase: Case
  args: JsonObject
  /** The paths of the parameters to which the request gives a value. */
  named: string[]
}

/** Those that make sense alone and have not been quoted yet, the shortest first. */
export function quotable({ tried }: Subject, cases: Case[]): Case[] {
  return cases
    .filter(
      (testCase) => messagesOf(testCase).length === 1 && !testCase.followUps && !requestOf(testCase).includes('{{'),
    )
    .filter(
      (testCase) => requestOf(testCase).length <= LONGEST_REQUEST && !tried.some((text) => quotes(text, testCase)),
    )
    .sort((left, right) => requestOf(left).length - requestOf(right).length)
}

export function quotes(text: string, testCase: Case): boolean {
  const request = requestOf(testCase).trim()
  return request !== '' && (text.includes(toJson(request)) || (request.length > 12 && text.includes(request)))
}

/** The arguments of a case's one call, in the schema's order. One that may be left out shows its default. */
function callOf(subject: Subject, testCase: Case): JsonObject | undefined {
  const { tools, tool } = subject
  const [call, another] = alternativesOf(testCase)[0]!.calls ?? []
  if (call?.tool !== tool || another || call.extraArgs || !isObject(call.args) || isMatcher(call.args)) return undefined
  const { args } = call
  const properties = new Map(propertiesOf(cursorAt(tools[tool]!.parameters ?? NO_PARAMETERS)))
  if (Object.keys(args).some((key) => !properties.has(key))) return undefined
  const entries = [...properties].flatMap(([key, property]) => {
    const expected = own<Json>(args, key)
    if (expected !== undefined && !allowsAbsence(expected)) return [[key, dueValues(expected)[0]] as const]
    const filler = fillerOf(subject, property)
    return filler === null || (isObject(expected) && '$absent' in expected) ? [] : [[key, filler] as const]
  })
  return entries.every(([, value]) => value !== undefined) ? (Object.fromEntries(entries) as JsonObject) : undefined
}

/** A value from the system prompt, such as the user's ID, would mislead under another one. */
function isFromSystem({ system }: Subject, testCase: Case, { request, due }: Demand): boolean {
  const holds = (text = ''): boolean => due.some((value) => holdsWords(text, asText(value)))
  return holds(testCase.system ?? system) && !holds(request)
}

/** An odd label, such as one date in another format, would teach the exception. */
function isUsual({ demands }: Subject, { path, due: [value] }: Demand): boolean {
  const values = demands.flatMap((demand) => (demand.path === path ? demand.due.slice(0, 1) : []))
  const mask = maskOf(values)
  return partsIn(value).length === usualParts(values) && (!mask || maskOf([value!]) === mask)
}

function exampleCalls(subject: Subject): ExampleCall[] {
  return quotable(subject, subject.cases).flatMap((testCase) => {
    const args = callOf(subject, testCase)
    const named = subject.demands.filter((demand) => demand.case === testCase.id && demand.due.length > 0)
    const fits = args && toJson(args).length <= LONGEST_CALL && !hangsOnToday(args, requestOf(testCase))
    return fits && named.every((demand) => isUsual(subject, demand) && !isFromSystem(subject, testCase, demand))
      ? { testCase, args, named: named.map(({ path }) => path) }
      : []
  })
}

/** A call shows the right thing where it has the value that the model gets wrong, or lacks the one that it makes up. */
function shows({ named }: ExampleCall, { path, pattern }: Blame): boolean {
  return named.includes(path) !== (pattern === 'made-up' || pattern === 'misplaced')
}

/** Whole calls from the working cases: those that show the most faults, and differ in what they set. */
export function describeExampleCalls(subject: Subject, most: number, language: Language): string {
  const faults = subject.open.filter(({ parameter }) => parameter !== null)
  const failing = new Set(faults.map((fault) => fault.case))
  const chosen: ExampleCall[] = []
  const worthOf = (call: ExampleCall): number => {
    const timesShown = (fault: Blame): number => chosen.filter((other) => shows(other, fault)).length
    const twins = chosen.filter(({ named }) => named.join() === call.named.join()).length
    return sum(faults.filter((fault) => shows(call, fault)).map((fault) => 2 ** -timesShown(fault))) / 4 ** twins
  }
  for (let left = exampleCalls(subject); chosen.length < most;) {
    // Half of the failing cases stay unquoted, to show whether the examples teach anything.
    if (chosen.filter(({ testCase }) => failing.has(testCase.id)).length >= Math.floor(failing.size / 2))
      left = left.filter(({ testCase }) => !failing.has(testCase.id))
    const [best, ...rest] = left.toSorted((one, other) => worthOf(other) - worthOf(one))
    if (!best || worthOf(best) === 0) break
    chosen.push(best)
    left = rest
  }
  return language.sentences(
    ...chosen.map(({ testCase, args }) => {
      const pairs = Object.entries(args).map(([key, value]) => `${toJson(key)}: ${toJson(value)}`)
      const [request, call] = [toJson(requestOf(testCase).trim()), `{${pairs.join(', ')}}`]
      return language.say(`Example: for ${request}, send ${call}.`, `示例：用户说 ${request} 时，传入 ${call}。`)
    }),
  )
}
