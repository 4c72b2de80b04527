// Texts sway each other, so all that the search kept is run together before it meets the held-out cases.
import { HARM } from '#shared/coach/blame'
import { expectsTool } from '#shared/coach/scope'
import type { Comparison } from '#shared/compare/comparison'
import type { Case } from '#shared/format/case'
import type { AppliedVariant } from '#shared/runs/applied-variant'
import { ROUNDING } from './race'
import { changesOf, type TextState } from './texts'
import type { WorkingSet } from './working-set'

interface Whole {
  texts: TextState[]
  applied: AppliedVariant
  comparison: Comparison
  helps: boolean
}

/** Plays a wording of so many texts on all working cases. False where the budget allows no more. */
type Play = (applied: AppliedVariant, texts: number) => Promise<boolean>

/**
 * The best part of the kept texts. Where a tool comes out worse, or much is broken, the texts that had no clear lead go
 * first, so that they do not take a good one with them. Undefined where every tool came out worse.
 */
export async function lastCheck(
  workingSet: WorkingSet,
  cases: Case[],
  kept: TextState[],
  play: Play,
): Promise<Whole | undefined> {
  let best: Whole | undefined
  for (let texts = kept; texts.length > 0;) {
    const applied = workingSet.wordingOf(changesOf(texts))
    const isChecked = await play(applied, texts.length)
    if (best && !isChecked) break
    const harmful = texts.filter(({ tool }) => isWorse(workingSet, cases, applied, tool))
    let leaving = harmful.filter(
      ({ tool, isClear }) => !isClear || harmful.every((other) => other.tool !== tool || other.isClear),
    )
    if (harmful.length === 0) {
      const comparison = workingSet.compare(applied, cases)
      const whole = { texts, applied, comparison, helps: comparison.delta > ROUNDING || !isChecked }
      if (!best || worthOf(whole) >= worthOf(best)) best = whole
      if (whole.helps && comparison.regressed.length < comparison.improved.length / 2) break
      leaving = texts.filter(({ isClear }) => !isClear)
    }
    if (leaving.length === 0) break
    texts = texts.filter((text) => !leaving.includes(text))
  }
  return best
}

function worthOf({ helps, comparison: { improved, regressed } }: Whole): number {
  return helps ? improved.length - HARM * regressed.length : -Infinity
}

/** Among the cases that expect the tool, or in which it was at fault. */
function isWorse(workingSet: WorkingSet, cases: Case[], applied: AppliedVariant, tool: string): boolean {
  const isAtFault = (testCase: Case): boolean =>
    [workingSet.base, applied].some((each) => workingSet.blames(each, testCase)?.some((blame) => blame.tool === tool))
  const own = cases.filter((testCase) => expectsTool(testCase, tool) || isAtFault(testCase))
  return workingSet.compare(applied, own).delta < -ROUNDING
}
