import { allowsAbsence, dueValues } from '../../fix-first/due-values'
import { holdsWords } from '../../fix-first/likeness'
import { alternativesOf, messagesOf, requestOf, type Case } from '../../format/case'
import { NO_PARAMETERS } from '../../format/tool'
import { asText, isObject, own, type Json, type JsonObject } from '../../json'
import { toJson } from '../../json-text'
import { isMatcher } from '../../matchers/matcher-syntax'
import { sum } from '../../numbers'
import { cursorAt, propertiesOf, requiredOf } from '../../schema/navigate'
import { isOfForm, type Blame } from '../blame'
import type { Demand } from '../demands'
import { hangsOnToday, maskOf, partsIn, usualParts } from './shapes'
import { isFromSystem, literal, type Language, type Subject } from './subject'

const LONGEST_REQUEST = 160
const LONGEST_CALL = 240

interface ExampleCall {
  testCase: Case
  args: JsonObject
  /** The paths of the parameters to which the request gives a value. */
  named: string[]
  /** Those of them whose value is not in the user's own words. */
  reworded: string[]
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
  return (
    request !== '' &&
    ([toJson(request), literal(request)].some((form) => text.includes(form)) ||
      (request.length > 12 && text.includes(request)))
  )
}

/**
 * The schema's order, to which a small model keeps, skipping what a list puts earlier. Only what it makes up comes
 * last, after the point where it can stop.
 */
export function argumentsInOrder({ tools, tool, earlier }: Subject): string[] {
  const root = cursorAt(tools[tool]!.parameters ?? NO_PARAMETERS)
  const isMadeUp = (key: string): boolean => {
    const faults = earlier.filter(({ parameter }) => parameter === key)
    return faults.filter(isUnasked).length > faults.filter(({ pattern }) => pattern === 'left-out').length
  }
  const rankOf = (key: string): number => (requiredOf(root).includes(key) ? 0 : isMadeUp(key) ? 2 : 1)
  return propertiesOf(root)
    .map(([key]) => key)
    .sort((left, right) => rankOf(left) - rankOf(right))
}

function isUnasked({ pattern }: Blame): boolean {
  return pattern === 'made-up' || pattern === 'misplaced'
}

/** The arguments that a case's one call must have. To show the others too would teach the model to fill them. */
function callOf(subject: Subject, testCase: Case): JsonObject | undefined {
  const [call, another] = alternativesOf(testCase)[0]!.calls ?? []
  if (call?.tool !== subject.tool || another || call.extraArgs || !isObject(call.args) || isMatcher(call.args))
    return undefined
  const { args } = call
  const keys = argumentsInOrder(subject)
  if (Object.keys(args).some((key) => !keys.includes(key))) return undefined
  const entries = keys.flatMap((key) => {
    const expected = own<Json>(args, key)
    return expected === undefined || allowsAbsence(expected) ? [] : [[key, dueValues(expected)[0]] as const]
  })
  return entries.every(([, value]) => value !== undefined) ? (Object.fromEntries(entries) as JsonObject) : undefined
}

/** An odd label, such as one date in another format, would teach the exception. */
function isUsual({ demands }: Subject, { path, due: [value] }: Demand): boolean {
  const values = demands.flatMap((demand) => (demand.path === path ? demand.due.slice(0, 1) : []))
  const mask = maskOf(values)
  return partsIn(value).length === usualParts(values) && (!mask || maskOf([value!]) === mask)
}

/** The shortest request first. */
export function exampleCalls(subject: Subject): ExampleCall[] {
  return quotable(subject, subject.cases).flatMap((testCase) => {
    const args = callOf(subject, testCase)
    const named = subject.demands.filter((demand) => demand.case === testCase.id && demand.due.length > 0)
    const fits = args && toJson(args).length <= LONGEST_CALL && !hangsOnToday(args, requestOf(testCase))
    const reworded = named.filter(isReworded)
    return fits && named.every((demand) => isUsual(subject, demand) && !isFromSystem(subject, demand))
      ? { testCase, args, named: named.map(({ path }) => path), reworded: reworded.map(({ path }) => path) }
      : []
  })
}

/** A call shows the right thing where it has the value that the model gets wrong, or lacks the one that it makes up. */
function shows({ named, reworded }: ExampleCall, fault: Blame, needsRewording: boolean): boolean {
  return (needsRewording ? reworded : named).includes(fault.path) !== isUnasked(fault)
}

function isReworded({ request, due: [value] }: Demand): boolean {
  return value !== undefined && !holdsWords(request, asText(value))
}

/** Whole calls from the working cases: those that show the most faults, and differ in what they set. */
export function describeExampleCalls(subject: Subject, most: number, language: Language): string {
  const faults = subject.open.filter(({ parameter }) => parameter !== null)
  const failing = new Set(faults.map((fault) => fault.case))
  // A call that copies its value from the request does not show how to rewrite one.
  const toReword = faults.filter(
    (fault) =>
      isOfForm(fault) &&
      subject.demands.some((demand) => demand.case === fault.case && demand.path === fault.path && isReworded(demand)),
  )
  const isShownBy = (call: ExampleCall, fault: Blame): boolean => shows(call, fault, toReword.includes(fault))
  const chosen: ExampleCall[] = []
  const worthOf = (call: ExampleCall): number => {
    const timesShown = (fault: Blame): number => chosen.filter((other) => isShownBy(other, fault)).length
    const twins = chosen.filter(({ named }) => named.join() === call.named.join()).length
    return sum(faults.filter((fault) => isShownBy(call, fault)).map((fault) => 2 ** -timesShown(fault))) / 4 ** twins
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
  // A small model leans most on the first, and that should not teach it to stop early.
  chosen.sort((one, other) => other.named.length - one.named.length)
  return language.sentences(
    ...chosen.map(({ testCase, args }) => {
      const [request, call] = [literal(requestOf(testCase).trim()), literal(args)]
      return language.say(`Example: for ${request}, send ${call}.`, `示例：用户说 ${request} 时，传入 ${call}。`)
    }),
  )
}
