import { mean } from '../numbers'
import { passRate } from '../runs/trial'
import type { Contrast, Sides } from './comparison'
import type { Cell, Ledger } from './ledger'
import type { Unit } from './units'

/** One case in both wordings. */
export type Pair = Sides<Cell> & { case: string }

export function pairsOf(ledger: Ledger, { base, variant, model }: Contrast, unit: Unit): Pair[] {
  return unit.map(({ id }) => ({
    case: id,
    base: ledger.cell(model, base, id),
    variant: ledger.cell(model, variant, id),
  }))
}

export function isJudged({ base, variant }: Pair): boolean {
  return passRate(base) !== undefined && passRate(variant) !== undefined
}

/** A unit's pass rate in each wording, over its cases that were judged in both. Undefined where it has none. */
export function ratesOf(pairs: Pair[]): Sides<number> | undefined {
  const judged = pairs.filter(isJudged)
  const rate = (side: keyof Sides<Cell>): number => mean(judged.map((pair) => passRate(pair[side])!))
  return judged.length > 0 ? { base: rate('base'), variant: rate('variant') } : undefined
}

export function differenceOf(pairs: Pair[]): number | undefined {
  const rates = ratesOf(pairs)
  return rates && rates.variant - rates.base
}
