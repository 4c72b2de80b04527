import type { Case } from '../format/case'
import { caseStatus, countTrial, summarize, type Summary, type Trial } from './trial'

/** Counts cases, not trials: a case passes where its `minPassRate` of its repeats do. Each variant and model counts apart. */
export function tallyCases(
  trials: Iterable<Trial>,
  cases: Case[],
): Map<string, Summary & Pick<Trial, 'model' | 'variant'>> {
  const minPassRates = new Map(cases.map(({ id, minPassRate }) => [id, minPassRate]))
  const repeats = new Map<string, Summary>()
  for (const trial of trials) {
    const key = JSON.stringify([trial.model, trial.variant, trial.case])
    countTrial(repeats.get(key) ?? repeats.set(key, summarize()).get(key)!, trial.status)
  }
  const tallies = new Map<string, Summary & Pick<Trial, 'model' | 'variant'>>()
  for (const [key, summary] of repeats) {
    const [model, variant, id] = JSON.parse(key) as [string, string, string]
    const column = JSON.stringify([model, variant])
    countTrial(
      tallies.get(column) ?? tallies.set(column, { ...summarize(), model, variant }).get(column)!,
      caseStatus(summary, minPassRates.get(id)),
    )
  }
  return tallies
}
