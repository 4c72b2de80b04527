import { countsFor, gainOf, type Blame } from '#shared/coach/blame'
import type { Change } from '#shared/coach/improvement'
import { quotes } from '#shared/coach/rules/example-calls'
import { expectsTool } from '#shared/coach/scope'
import type { Case } from '#shared/format/case'
import { sum } from '#shared/numbers'
import type { AppliedVariant } from '#shared/runs/applied-variant'
import type { WorkingSet } from './working-set'

/** After this many of its cases, a text that is not ahead is dropped. The first are all cases that it should mend. */
const CHECKPOINTS = [6, 12, 24, 48]
/** A lead of so many standard errors keeps a text even where its tool did not gain as a whole. */
const CLEAR_LEAD = 2
const ROUNDING = 1e-9

/** How one new text fared. */
export interface Entry {
  change: Change
  /** The cases that it can affect, in the order in which they are played. */
  cases: Case[]
  /** What it did for each that was judged. */
  gains: Map<string, number>
  fate: 'kept' | 'no-gain' | 'dropped-early'
}

/** What is wrong in each working case, under the texts that have been kept. */
export type Standing = Map<string, Blame[]>

/**
 * Tries new texts together in one wording, each on the cases that it can affect. A loser's cases are left unplayed,
 * but its text stays until the end, since a change would make the model read the prompt anew.
 */
export async function race(
  workingSet: WorkingSet,
  kept: Change[],
  changes: Change[],
  working: Case[],
  standing: Standing,
): Promise<{ applied: AppliedVariant; entries: Entry[] }> {
  const applied = workingSet.wordingOf([...kept, ...changes])
  const gainsOf = (text: Change, cases: Case[], trying: Change[]): Map<string, number> => {
    const judged = cases.flatMap((testCase) => {
      const [before, after] = [standing.get(testCase.id)!, workingSet.blames(applied, testCase)]
      if (!after) return []
      const wasFailing = before.some((blame) => countsFor(text, blame, trying))
      return {
        id: testCase.id,
        gain: gainOf(text, before, after, trying),
        wasFailing,
        isQuoted: quotes(text.text, testCase),
      }
    })
    // To mend a case whose request the text quotes proves nothing, so the other failing cases stand in for it.
    const given = judged.filter(({ isQuoted, gain }) => isQuoted && gain > 0).length
    const weight = 1 + given / judged.filter(({ isQuoted, wasFailing }) => wasFailing && !isQuoted).length
    return new Map(
      judged.map(({ id, gain, wasFailing, isQuoted }) => [
        id,
        isQuoted ? Math.min(0, gain) : wasFailing ? gain * weight : gain,
      ]),
    )
  }

  const entries = changes.map((change): Entry => ({
    change,
    cases: casesFor(change, changes, working, standing),
    gains: new Map(),
    fate: 'kept',
  }))
  const running = (): Entry[] => entries.filter(({ fate }) => fate === 'kept')
  for (const checkpoint of CHECKPOINTS) {
    await workingSet.play(applied, [...new Set(running().flatMap(({ cases }) => cases.slice(0, checkpoint)))])
    for (const entry of running()) {
      entry.gains = gainsOf(entry.change, entry.cases, changes)
      const values = [...entry.gains.values()]
      const isOver = checkpoint >= entry.cases.length || checkpoint === CHECKPOINTS.at(-1)
      const isAhead =
        checkpoint === CHECKPOINTS[0] && !isOver ? values.some((gain) => gain > 0) : sum(values) > ROUNDING
      if (!isAhead) entry.fate = isOver ? 'no-gain' : 'dropped-early'
    }
  }

  // A text may mend its own faults and cause others, so its tool must gain as a whole.
  for (const entry of running()) {
    const { tool } = entry.change
    const own = entries.filter(({ change }) => change.tool === tool)
    const whole = { ...entry.change, parameter: null, text: own.map(({ change }) => change.text).join('\n') }
    const lead = leadOf(gainsOf(whole, [...new Set(own.flatMap(({ cases }) => cases))], [whole]))
    // Of many tries some win by luck, so a tool's later wordings must lead by more than its first.
    const needed = kept.some((change) => change.tool === tool) ? 1 - ROUNDING : ROUNDING
    if (lead < needed && leadOf(entry.gains) < CLEAR_LEAD) entry.fate = 'no-gain'
  }
  return { applied, entries }
}

/** The sum of the gains, in standard errors of a text that changes nothing. */
function leadOf(gains: Map<string, number>): number {
  const values = [...gains.values()]
  return sum(values) / Math.hypot(...values) || 0
}

/** A few that it should mend, then in turn one that it could break and one that it should mend. */
function casesFor(change: Change, trying: Change[], working: Case[], standing: Standing): Case[] {
  const faultsIn = ({ id }: Case): Blame[] => standing.get(id)!.filter((blame) => countsFor(change, blame, trying))
  const judged = working.filter(({ id, tools }) => standing.has(id) && (tools?.includes(change.tool) ?? true))
  const failing = judged.filter((testCase) => faultsIn(testCase).length > 0 && !quotes(change.text, testCase))
  const others = judged.filter((testCase) => !failing.includes(testCase))
  // A text about when to call a tool can also take other tools' calls.
  const mayTake = failing.flatMap(faultsIn).some(({ pattern }) => pattern === 'no-call' || pattern === 'wrong-tool')
  const atRisk = [
    ...others.filter((testCase) => expectsTool(testCase, change.tool)),
    ...others.filter((testCase) => mayTake && !expectsTool(testCase, change.tool)),
  ]
  const turns = [
    ...failing.map((testCase, index) => ({ testCase, turn: index - CHECKPOINTS[0]! })),
    ...atRisk.map((testCase, index) => ({ testCase, turn: index - 0.5 })),
  ]
  return turns.sort((left, right) => left.turn - right.turn).map(({ testCase }) => testCase)
}
