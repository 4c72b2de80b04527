import { messagesOf, textOf, type Case } from '../format/case'
import type { Project } from '../format/project'
import { toJson } from '../json-text'
import { isJudgedOnFirstTurn } from '../judge/judge'
import { requestKey } from '../language/request-key'
import { entryOf, memoize } from '../maps'
import { isFirstTurn, type RunRequest } from '../runs/options'
import { fewestUnits, type Design } from '../statistics/sample-size'
import { count } from '../text'

/** One independent observation: a case with its copies, or the cases of one `group`. */
export type Unit = Case[]

export const NOTHING_TO_COMPARE = 'There is nothing to compare: none of these cases judges what a model does.'

/** The cases that wording can sway: not those that call a tool alone, nor those that a first-turn run skips. */
export function comparableCases(project: Pick<Project, 'settings'>, request: RunRequest, cases: Case[]): Case[] {
  return cases.filter(
    (testCase) => !testCase.call && (!isFirstTurn(project, request, testCase) || isJudgedOnFirstTurn(testCase)),
  )
}

/** What a case sends to a model, less its letter case, spacing, punctuation and the IDs of earlier calls. */
const sentBy = memoize((testCase: Case) => {
  const messages = messagesOf(testCase).map(({ role, content, tool_calls: calls }) => [
    role,
    requestKey(textOf({ content })),
    Array.isArray(content) ? content.filter((part) => part.text === undefined) : [],
    calls?.map((call) => call.function),
  ])
  return toJson([messages, requestKey(testCase.system ?? ''), testCase.tools?.toSorted()])
})

/** Joins the cases that share a `group` or a request, directly or through others. The first case of each gives the order. */
export function unitsOf(cases: Case[], requestOf: (testCase: Case) => string = sentBy): Unit[] {
  const parents = cases.map((_, index) => index)
  const rootOf = (start: number): number => {
    let index = start
    while (parents[index] !== index) index = parents[index] = parents[parents[index]!]!
    return index
  }
  const firsts = new Map<string, number>()
  for (const [index, testCase] of cases.entries()) {
    const keys = [`request ${requestOf(testCase)}`, ...(testCase.group ? [`group ${testCase.group}`] : [])]
    for (const key of keys) parents[rootOf(index)] = rootOf(entryOf(firsts, key, () => index))
  }
  const units = new Map<number, Unit>()
  for (const [index, testCase] of cases.entries()) entryOf(units, rootOf(index), () => []).push(testCase)
  return [...units.values()]
}

export function describeShortfall(cases: number, units: number, fewest: number): string {
  const subject = units < cases ? `${count(cases, 'case')} in ${count(units, 'group')}` : count(cases, 'case')
  return `${subject} ${cases === 1 ? 'is' : 'are'} too few for a verdict, which takes at least ${fewest}.`
}

/** What to say before a comparison that cannot reach a verdict, whatever the model does. */
export function tooFewWarning(cases: Case[], design: Design): string | undefined {
  const units = unitsOf(cases).length
  const fewest = fewestUnits(design)
  if (units >= fewest) return undefined
  return `${describeShortfall(cases.length, units, fewest)} The result will show which cases flipped, and how steadily.`
}
