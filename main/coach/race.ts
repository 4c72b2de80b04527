import { countsFor, gainOf, type Blame } from '#shared/coach/blame'
import type { Change } from '#shared/coach/improvement'
import { quotes } from '#shared/coach/rules/example-calls'
import { expectsTool } from '#shared/coach/scope'
import type { Case } from '#shared/format/case'
import { sum } from '#shared/numbers'
import type { AppliedVariant } from '#shared/runs/applied-variant'
import type { Offer } from './texts'
import type { WorkingSet } from './working-set'

/** After this many of its cases, a text that is not ahead is dropped. The first are all cases that it should mend. */
const CHECKPOINTS = [6, 12, 24, 48]
/** A lead of so many standard errors keeps a text even where its tool did not gain as a whole. */
const CLEAR_LEAD = 2
export const ROUNDING = 1e-9

/** How one new text fared. */
export interface Entry extends Offer {
  /** The cases that it can affect, in the order in which they are played. */
  cases: Case[]
  /** What it did for each that was judged. */
  gains: Map<string, number>
  fate: 'kept' | 'no-gain' | 'dropped-early' | 'needless'
  isClear?: boolean
}

/** What is wrong in each working case, under the texts that have been kept. */
export type Standing = Map<string, Blame[]>

/**
 * Tries new texts together in one wording, each on the cases that it can affect. A loser's cases are left unplayed,
 * but its text stays until the end, since a change would make the model read the prompt anew.
 */
export class Race {
  readonly applied: AppliedVariant
  readonly entries: Entry[]
  #rivals: Change[]

  constructor(
    private readonly workingSet: WorkingSet,
    private readonly kept: Change[],
    offers: Offer[],
    private readonly working: Case[],
    private readonly standing: Standing,
  ) {
    this.applied = workingSet.wordingOf([...kept, ...offers.map(({ change }) => change)])
    this.#rivals = offers.filter(({ isSupport }) => !isSupport).map(({ change }) => change)
    this.entries = offers.map((offer) => ({
      ...offer,
      cases: casesFor(offer.change, offer.isSupport ? [] : this.#rivals, working, standing),
      gains: new Map(),
      fate: offer.isSupport ? 'needless' : 'kept',
    }))
  }

  get #winners(): Entry[] {
    return this.entries.filter(({ fate }) => fate === 'kept')
  }

  async play(): Promise<void> {
    for (const checkpoint of CHECKPOINTS) {
      const due = new Set(this.#winners.flatMap(({ cases }) => cases.slice(0, checkpoint)))
      await this.workingSet.play(this.applied, [...due])
      for (const entry of this.#winners) {
        entry.gains = this.#gainsOf(entry.change, entry.cases, this.#rivals)
        const values = [...entry.gains.values()]
        const isOver = checkpoint >= entry.cases.length || checkpoint === CHECKPOINTS.at(-1)
        const isAhead =
          checkpoint === CHECKPOINTS[0] && !isOver ? values.some((gain) => gain > 0) : sum(values) > ROUNDING
        if (!isAhead) entry.fate = isOver ? 'no-gain' : 'dropped-early'
      }
    }
    for (const entry of this.entries) if (entry.isSupport) entry.gains = this.#gainsOf(entry.change, entry.cases, [])

    for (const entry of this.#winners) {
      entry.isClear = leadOf(entry.gains) >= CLEAR_LEAD
      if (!entry.isClear && !this.#hasWonNarrowly(entry)) entry.fate = 'no-gain'
    }
  }

  #hasWonNarrowly({ change, cases, gains, isToolsFirst }: Entry): boolean {
    // A text may mend its own faults and cause others, so its tool must gain as a whole.
    if (leadOf(this.#gainsOfTool(change.tool, this.standing)) < ROUNDING) return false
    const own = this.working.filter((testCase) => expectsTool(testCase, change.tool))
    const passing = own.filter(({ id }) => this.standing.get(id)?.length === 0)
    if (isToolsFirst && passing.length < own.length / 2) return true
    // Of many tries some win by luck, and a tool that mostly works has more to lose. So a narrow lead is not enough.
    const failing = cases.filter((testCase) => isToMend(testCase, change, this.#rivals, this.standing))
    const values = [...gains.values()]
    return values.every((gain) => gain >= 0) && values.filter(Boolean).length >= failing.length / 2
  }

  /**
   * Plays the winners alone, where the other texts may have swayed a case, and takes over the faults that are left.
   * A tool's first texts work as a team. Where it misses the others, it gets them back.
   */
  async settle(canReplay: boolean): Promise<void> {
    const { workingSet, applied, entries } = this
    const sways = ({ change, gains }: Entry, testCase: Case): boolean =>
      expectsTool(testCase, change.tool) ||
      !!gains.get(testCase.id) ||
      !!workingSet.blames(applied, testCase)?.some(({ tool }) => tool === change.tool)
    const winners = this.#winners
    const others = entries.filter((entry) => !winners.includes(entry))
    const swayed = this.working.filter((testCase) => winners.some((entry) => sways(entry, testCase)))
    const replayed = swayed.filter((testCase) => canReplay && others.some((entry) => sways(entry, testCase)))
    const alone =
      replayed.length > 0 ? workingSet.wordingOf([...this.kept, ...winners.map(({ change }) => change)]) : applied
    await workingSet.play(alone, replayed)
    const faultsAlone = this.#faultsUnder(alone, replayed)
    const tools = new Set(winners.map(({ change }) => change.tool))
    const isMissed = (tool: string): boolean => {
      const gains = this.#gainsOfTool(tool, faultsAlone)
      return [...gains.values()].some((gain) => gain > 0) && leadOf(gains) > -1
    }
    const teammates = others.filter(
      ({ change: { tool }, isToolsFirst }) => isToolsFirst && tools.has(tool) && isMissed(tool),
    )
    for (const entry of teammates) entry.fate = 'kept'
    const parted = replayed.filter((testCase) => !teammates.some((entry) => sways(entry, testCase)))
    for (const [id, blames] of [...this.#faultsUnder(applied, swayed), ...this.#faultsUnder(alone, parted)])
      if (this.standing.has(id)) this.standing.set(id, blames)
  }

  #faultsUnder(applied: AppliedVariant, cases: Case[]): Standing {
    return new Map(
      cases.flatMap((testCase) => {
        const blames = this.workingSet.blames(applied, testCase)
        return blames ? [[testCase.id, blames]] : []
      }),
    )
  }

  /** What all of a tool's new texts did together, against these faults. */
  #gainsOfTool(tool: string, before: Standing): Map<string, number> {
    const own = this.entries.filter(({ change }) => change.tool === tool)
    // A support that quotes a request gives away one of its values, and not the call.
    const texts = own.flatMap(({ change, isSupport }) => (isSupport ? [] : change.text))
    const whole = { ...own[0]!.change, parameter: null, text: texts.join('\n') }
    return this.#gainsOf(whole, [...new Set(own.flatMap(({ cases }) => cases))], [whole], before)
  }

  #gainsOf(text: Change, cases: Case[], trying: Change[], standing = this.standing): Map<string, number> {
    const judged = cases.flatMap((testCase) => {
      const [before, after] = [standing.get(testCase.id), this.workingSet.blames(this.applied, testCase)]
      if (!before || !after) return []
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
}

/** The sum of the gains, in standard errors of a text that changes nothing. */
function leadOf(gains: Map<string, number>): number {
  const values = [...gains.values()]
  return sum(values) / Math.hypot(...values) || 0
}

function isToMend(testCase: Case, change: Change, trying: Change[], standing: Standing): boolean {
  return standing.get(testCase.id)!.some((blame) => countsFor(change, blame, trying)) && !quotes(change.text, testCase)
}

/** A few that it should mend, then in turn one that it could break and one that it should mend. */
function casesFor(change: Change, trying: Change[], working: Case[], standing: Standing): Case[] {
  const faultsIn = ({ id }: Case): Blame[] => standing.get(id)!.filter((blame) => countsFor(change, blame, trying))
  const judged = working.filter(({ id, tools }) => standing.has(id) && (tools?.includes(change.tool) ?? true))
  const failing = judged.filter((testCase) => isToMend(testCase, change, trying, standing))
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
