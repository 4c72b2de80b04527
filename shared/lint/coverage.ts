import { expectedTools, mustNotCall, type Case } from '../format/case'

/** What a suite's cases ask of the tools. */
export interface Coverage {
  expected: Set<string>
  hasNegativeCase: boolean
  /** True where a case offers every tool. */
  offersAll: boolean
  /** For each tool, the lists in which cases offer it. */
  offers: Map<string, string[][]>
  mostOffered: number
}

const known = new WeakMap<Case[], Coverage>()

export function coverageOf(suite: Case[]): Coverage {
  let coverage = known.get(suite)
  if (coverage) return coverage
  coverage = { expected: new Set(), hasNegativeCase: false, offersAll: false, offers: new Map(), mostOffered: 0 }
  for (const testCase of suite) {
    for (const id of expectedTools(testCase)) coverage.expected.add(id)
    if (testCase.call) continue
    const { tools } = testCase
    coverage.hasNegativeCase ||= mustNotCall(testCase)
    coverage.offersAll ||= !tools
    coverage.mostOffered = Math.max(coverage.mostOffered, tools?.length ?? 0)
    for (const id of tools ?? []) {
      if (!coverage.offers.has(id)) coverage.offers.set(id, [])
      coverage.offers.get(id)!.push(tools!)
    }
  }
  known.set(suite, coverage)
  return coverage
}
