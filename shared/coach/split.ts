import { unitsOf, type Unit } from '../compare/units'
import { messagesOf, textOf, type Case } from '../format/case'
import { requestKey } from '../language/request-key'
import { seededRandom, shuffled } from '../runs/random'
import { expectsTool } from './scope'

export interface Split {
  /** The proposer reads these, and candidates are chosen on them. */
  working: Case[]
  /** Only the best candidate is run on these, once. */
  heldOut: Case[]
}

/**
 * Halves the cases without parting a group, or two cases that ask the same. Each half gets its share of the tool's own
 * cases and of those in `failing`, the first of which goes to the working set.
 */
export function splitCases(cases: Case[], tool: string, seed: number, failing: ReadonlySet<string>): Split {
  const rank = (unit: Unit): number =>
    Number(unit.some(({ id }) => failing.has(id))) * 2 + Number(unit.some((testCase) => expectsTool(testCase, tool)))
  // The proposer must not read a held-out request, whatever tools or system prompt it came with.
  const wordsOf = (testCase: Case): string =>
    requestKey(
      messagesOf(testCase)
        .filter(({ role }) => role === 'user')
        .map(textOf)
        .join('|'),
    )
  const dealt = shuffled(unitsOf(cases, wordsOf), seededRandom(`split ${seed}`))
    .map((unit) => ({ unit, rank: rank(unit) }))
    .sort((left, right) => right.rank - left.rank)
  const working = new Set(dealt.flatMap(({ unit }, index) => (index % 2 === 0 ? unit : [])))
  return {
    working: cases.filter((testCase) => working.has(testCase)),
    heldOut: cases.filter((testCase) => !working.has(testCase)),
  }
}
