import type { Comparison } from '#shared/compare/comparison'
import type { Case } from '#shared/format/case'
import { toJson } from '#shared/json-text'
import { entryOf } from '#shared/maps'
import { mean, sum } from '#shared/numbers'
import { systemFor, toolsFor, type AppliedVariant, type OfferedTool } from '#shared/runs/applied-variant'
import { loadTokenEstimator } from '#shared/lint/tokens'

/** Fills in `extraTokens` from a tokenizer, where the endpoint reported no usage. */
export async function withExtraTokens(
  comparison: Comparison,
  base: AppliedVariant,
  applied: AppliedVariant,
  cases: Case[],
): Promise<Comparison> {
  if (comparison.extraTokens !== null || comparison.isRouted || comparison.cases === 0) return comparison
  const { ofText, ofDefinition } = await loadTokenEstimator()
  const growth = ({ id, definition }: OfferedTool): number => {
    const original = base.toolsById.get(id)!.definition
    return toJson(original) === toJson(definition) ? 0 : ofDefinition(definition) - ofDefinition(original)
  }
  const byTool = new Map(applied.tools.map((tool) => [tool.id, growth(tool)]))
  const ownSize = (one: AppliedVariant, other: AppliedVariant, testCase: Case): number =>
    sum(
      toolsFor(one, testCase).flatMap(({ id, definition }) =>
        other.absentTools?.includes(id) ? ofDefinition(definition) : [],
      ),
    )
  const sizes = new Map<string, number>()
  const systemSize = (wording: AppliedVariant, testCase: Case): number => {
    const system = systemFor(wording, testCase) ?? ''
    return entryOf(sizes, system, () => ofText(system))
  }
  const extras = cases.map(
    (testCase) =>
      sum(toolsFor(applied, testCase).map(({ id }) => byTool.get(id)!)) +
      (base.absentTools ? ownSize(applied, base, testCase) - ownSize(base, applied, testCase) : 0) +
      systemSize(applied, testCase) -
      systemSize(base, testCase),
  )
  return { ...comparison, extraTokens: Math.round(mean(extras)), isEstimate: true }
}
