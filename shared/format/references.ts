import { mapKeys, own } from '../json'
import { listNames, suggest } from '../text'
import { expectedTools, type Case, type Expectation } from './case'
import type { Mistake } from './check'
import type { Project } from './project'
import type { Variant } from './variant'

/** A case with every mention of a tool's ID mapped. Calls in `messages` hold names, not IDs, and stay. */
export function mapToolIds(testCase: Case, map: (id: string) => string): Case {
  const mapCall = <T extends { tool: string }>(call: T): T => ({ ...call, tool: map(call.tool) })
  const mapCalls = <T extends Pick<Expectation, 'calls'>>(item: T): T =>
    item.calls ? { ...item, calls: item.calls.map(mapCall) } : item
  const { call, tools, expect, fixtures, script } = testCase
  return {
    ...testCase,
    ...(call && { call: mapCall(call) }),
    ...(tools && { tools: tools.map(map) }),
    ...(expect && { expect: Array.isArray(expect) ? expect.map(mapCalls) : mapCalls(expect) }),
    ...(fixtures && { fixtures: mapKeys(fixtures, map) }),
    ...(script && { script: script.map(mapCalls) }),
  }
}

function unknownTools(ids: string[], tools: Project['tools']): string[] {
  const unknown = [...new Set(ids)].filter((id) => !own(tools, id))
  return unknown.map((id) => `names the tool \`${id}\`, which does not exist.${suggest(id, Object.keys(tools))}`)
}

/** The names that more than one of these tools show to the model. */
export function sharedNames(ids: string[], nameOf: (id: string) => string): string[] {
  const seen = new Set<string>()
  return [...new Set([...new Set(ids)].map(nameOf).filter((name) => seen.has(name) || !seen.add(name)))]
}

/** Makes the check of cases against one set of tools. A script may name any tool, to play a model that invents one. */
export function caseReferenceChecker(tools: Project['tools']): (testCase: Case) => Mistake[] {
  const nameOf = (id: string): string => own(tools, id)?.name ?? id
  const sharedByAll = sharedNames(Object.keys(tools), nameOf)
  return (testCase) => {
    const expected = expectedTools(testCase)
    const offered = testCase.tools
    const complaints = unknownTools([...expected, ...(offered ?? []), ...Object.keys(testCase.fixtures ?? {})], tools)
    if (!testCase.call) {
      const withheld = offered ? expected.filter((id) => !offered.includes(id)) : []
      if (withheld.length > 0) complaints.push(`expects ${listNames(withheld)}, which its \`tools\` do not offer.`)
      const shared = offered ? sharedNames(offered, nameOf) : sharedByAll
      if (shared.length > 0)
        complaints.push(`offers two tools named ${listNames(shared)}. Rename one, or list its \`tools\`.`)
    }
    return complaints.map((complaint) => ({ path: [], message: `The case \`${testCase.id}\` ${complaint}` }))
  }
}

export function variantReferenceMistakes(variant: Variant, tools: Project['tools']): Mistake[] {
  return Object.keys(variant.tools ?? {}).flatMap((id) =>
    unknownTools([id], tools).map((complaint) => ({ path: ['tools', id], message: `The variant ${complaint}` })),
  )
}
