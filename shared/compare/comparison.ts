import type { FixChange } from '../fix-first/changes'
import type { Cause } from '../runs/causes'
import type { Inference } from '../statistics/inference'
import type { Stray } from './ledger'

/** One variant, to be held against the baseline on one model. */
export interface Contrast {
  base: string
  variant: string
  model: string
}

export interface Sides<T> {
  base: T
  variant: T
}

/** How a case's repeats went. Those that met an endpoint error are not judged. */
export interface Score {
  passed: number
  judged: number
}

export type CaseScores = Sides<Score> & { case: string }

/** The mean for one trial. Tokens are 0 where the endpoint reports none. */
export interface Cost {
  requests: number
  tokens: number
}

/** Rates and their differences are fractions of 1, and means over units. */
export interface Comparison extends Contrast, Inference {
  /** How many cases were judged in both wordings. */
  cases: number
  baseRate: number
  rate: number
  /** Case IDs, the largest change first. */
  improved: string[]
  regressed: string[]
  /** The cases in which a wording met only endpoint errors, or that it alone skipped. They count in neither. */
  leftOut: string[]
  /** The error of the first of those. */
  error?: string
  /** Which test gave `p` and `interval`. */
  test: 'fixed' | 'sequential'
  /** How many cases were not needed, since the sequential test had decided. */
  spared: number
  /** With fewer units than this no verdict is possible. */
  fewestUnits: number
  /** Where the verdict is unclear, about how many more cases would show a gap of this size. Null where there is none. */
  moreCases: number | null
  scores: CaseScores[]
  /** How many trials were judged. */
  trials: Sides<number>
  /** What the variant did to each row of what to fix first. Older comparisons lack it. */
  fixFirst?: FixChange[]
  /** How many trials failed for each cause. */
  causes: (Sides<number> & { cause: Cause })[]
  /** In how many trials a tool was called in place of another, or where nothing may be called. */
  strays: (Sides<number> & Stray & { cases: string[] })[]
  cost: Sides<Cost>
  /** How many more input tokens a request holds. Null where that is not known. */
  extraTokens: number | null
  /** True where `extraTokens` comes from a tokenizer, since the endpoint reports none. */
  isEstimate?: boolean
  /** True where the variant picks a category first, and so makes requests of another kind. */
  isRouted?: boolean
  /** True where the run ended before every block had its turn, so that some orders of the tools count for more. */
  isLopsided?: boolean
  /** The tools that changed outside state with no `reset`. Trials then touch each other, so the verdict is `unclear`. */
  wroteWithoutReset?: string[]
}

let collator: Intl.Collator | undefined

/** Puts `case-2` before `case-10`. A collator is slow to make, so no command starts with one. */
export function byName(left: string, right: string): number {
  return (collator ??= new Intl.Collator('en', { numeric: true })).compare(left, right)
}

export function rateOf({ passed, judged }: Score): number {
  return passed / judged
}

export function changeOf({ base, variant }: Sides<Score>): number {
  return rateOf(variant) - rateOf(base)
}

export function hasTooFewCases({ units, fewestUnits, verdict }: Comparison): boolean {
  return verdict === 'unclear' && units < fewestUnits
}

/** The scores of these cases, in the order given. */
export function scoresOf({ scores }: Comparison, caseIds: string[]): CaseScores[] {
  const byCase = new Map(scores.map((score) => [score.case, score]))
  return caseIds.map((id) => byCase.get(id)!)
}
