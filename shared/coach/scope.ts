import { comparableCases } from '../compare/units'
import { UserError } from '../errors'
import { alternativesOf, expectedTools, type Case } from '../format/case'
import type { Project } from '../format/project'
import { BUILT_IN_MODELS, defaultsOf } from '../format/settings'
import { isFirstTurn, resolveOptions, selectCases, type RunOptions } from '../runs/options'
import { sum } from '../statistics/student'
import type { AblateRequest } from './request'
import { toolNamed } from './wording'

/** The run that a request about one tool comes to. */
export interface Scope {
  options: RunOptions
  model: string
  /** Every case that offers the tool, whichever tool it expects: a wording can also take other tools' calls. */
  cases: Case[]
}

export function scopeOf(project: Project, request: AblateRequest): Scope {
  const { tool, model, cases: ids, tags, repeats, concurrency, firstTurn, maxRequests } = request
  toolNamed(project, tool)
  const models = model === undefined ? undefined : [model]
  const options = resolveOptions(project, { models, cases: ids, tags, repeats, concurrency, firstTurn, maxRequests })
  const cases = comparableCases(project, options, selectCases(project, options)).filter(
    (testCase) => testCase.tools?.includes(tool) ?? true,
  )
  if (cases.length === 0)
    throw new UserError(`No case offers \`${tool}\` to a model, so its wording cannot be measured.`)
  return { options, model: options.models[0]!, cases }
}

export function expectsTool(testCase: Case, tool: string): boolean {
  return expectedTools(testCase).includes(tool)
}

/** The requests of one pass over these cases, where the model calls as expected: one for each step, and the answer. */
export function requestsFor(project: Project, options: RunOptions, cases: Case[]): number {
  const requestsOf = (testCase: Case): number => {
    if (isFirstTurn(project, options, testCase)) return 1
    const { calls = [{ step: 1 }] } = alternativesOf(testCase)[0]!
    const steps = new Set(calls.map((call) => call.step)).size
    return Math.min(steps + 1, testCase.maxSteps ?? defaultsOf(project.settings).maxSteps)
  }
  return options.repeats * sum(cases.map(requestsOf))
}

export function requireRealModel(model: string, task: string, why = 'cannot write'): void {
  if (BUILT_IN_MODELS.includes(model))
    throw new UserError(`${task} needs a real model: \`${model}\` is a stand-in, and ${why}.`)
}
