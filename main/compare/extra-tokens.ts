import type { Comparison } from '#shared/compare/comparison'
import type { Case } from '#shared/format/case'
import { mean, sum } from '#shared/numbers'
import { toolsFor, type Arm, type OfferedTool } from '#shared/runs/arm'
import { loadTokenEstimator } from '#shared/lint/tokens'

/** Fills in `extraTokens` from a tokenizer, where the endpoint reported no usage. */
export async function withExtraTokens(comparison: Comparison, base: Arm, arm: Arm, cases: Case[]): Promise<Comparison> {
  if (comparison.extraTokens !== null || comparison.isRouted || comparison.cases === 0) return comparison
  const { ofText, ofDefinition } = await loadTokenEstimator()
  const growth = ({ id, definition }: OfferedTool): number => {
    const original = base.toolsById.get(id)!.definition
    return JSON.stringify(original) === JSON.stringify(definition)
      ? 0
      : ofDefinition(definition) - ofDefinition(original)
  }
  const byTool = new Map(arm.tools.map((tool) => [tool.id, growth(tool)]))
  const bySystem = ofText(arm.system ?? '') - ofText(base.system ?? '')
  const extras = cases.map(
    (testCase) =>
      sum(toolsFor(arm, testCase).map(({ id }) => byTool.get(id)!)) + (testCase.system === undefined ? bySystem : 0),
  )
  return { ...comparison, extraTokens: Math.round(mean(extras)), isEstimate: true }
}
