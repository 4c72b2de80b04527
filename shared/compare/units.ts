import type { Case } from '../format/case'
import type { Project } from '../format/project'
import { isJudgedOnFirstTurn } from '../judge/judge'
import { entryOf } from '../maps'
import { isFirstTurn, type RunRequest } from '../runs/options'
import { fewestUnits, type Design } from '../statistics/sample-size'
import { count } from '../text'

/** One independent observation: a case, or the cases of one `group`. */
export type Unit = Case[]

export const NOTHING_TO_COMPARE = 'There is nothing to compare: none of these cases judges what a model does.'

/** The cases that wording can sway: not those that call a tool alone, nor those that a first-turn run skips. */
export function comparableCases(project: Pick<Project, 'settings'>, request: RunRequest, cases: Case[]): Case[] {
  return cases.filter(
    (testCase) => !testCase.call && (!isFirstTurn(project, request, testCase) || isJudgedOnFirstTurn(testCase)),
  )
}

export function unitsOf(cases: Case[]): Unit[] {
  const units = new Map<string | Case, Unit>()
  for (const testCase of cases) {
    const key = testCase.group || testCase
    entryOf(units, key, () => []).push(testCase)
  }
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
