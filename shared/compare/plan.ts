import type { Case } from '../format/case'
import type { Project } from '../format/project'
import { defaultsOf } from '../format/settings'
import { BASE_VARIANT } from '../format/variant'
import { own } from '../json'
import { isFirstTurn, resolveOptions, selectCases } from '../runs/options'
import { sum } from '../statistics/student'
import type { CompareRequest } from './request'
import { comparableCases, tooFewWarning } from './units'

/** What a comparison will take, known before it starts. */
export interface Plan {
  cases: Case[]
  trials: number
  /** Retries and stopping early aside. A trial takes one request for each of the model's turns. */
  requests: { fewest: number; most: number }
  warning: string | undefined
}

export function planComparison(project: Project, { stopEarly = false, ...request }: CompareRequest): Plan {
  const { models, repeats, variants } = resolveOptions(project, request)
  const challengers = variants.filter((name) => name !== BASE_VARIANT)
  const cases = comparableCases(project, request, selectCases(project, request))
  const rounds = models.length * repeats
  const arms = challengers.length + 1
  const routed = challengers.filter((name) => own(project.variants, name)?.routing).length
  const mostTurns = cases.map((testCase) =>
    isFirstTurn(project, request, testCase) ? 1 : (testCase.maxSteps ?? defaultsOf(project.settings).maxSteps),
  )
  const trials = cases.length * rounds * arms
  return {
    cases,
    trials,
    requests: { fewest: trials, most: rounds * (arms * sum(mostTurns) + routed * cases.length) },
    warning: tooFewWarning(cases, { comparisons: Math.max(1, challengers.length) * models.length, stopEarly }),
  }
}
