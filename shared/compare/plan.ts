import { messageOf } from '../errors'
import { allCases, allTags, type Project } from '../format/project'
import { modelIds } from '../format/settings'
import { describeEstimate, estimateRun } from '../runs/estimate'
import { resolveOptions, selectCases } from '../runs/options'
import { count } from '../text'
import type { CompareRequest } from './request'
import { firstVariants } from './sides'
import { comparableCases, NOTHING_TO_COMPARE, tooFewWarning } from './units'

/** What can be said of a comparison before it starts, in sentences. */
interface ComparisonPlan {
  summary?: string
  warning?: string
  /** Why it cannot start. */
  obstacle?: string
}

/** A remembered request, without what the project no longer has. With no variants named, it takes them all. */
export function withoutDeletedItems(project: Project, request: CompareRequest): CompareRequest {
  const within = (known: string[], wanted?: string[]): string[] | undefined =>
    wanted?.filter(Set.prototype.has, new Set(known))
  const [variants, cases] = [Object.keys(project.variants), allCases(project)]
  return {
    ...request,
    variants: request.against === undefined ? (within(variants, request.variants) ?? variants) : [],
    models: within(modelIds(project.settings), request.models),
    cases: within(
      cases.map(({ id }) => id),
      request.cases,
    ),
    tags: within(allTags(project), request.tags),
  }
}

export function planComparison(
  project: Project,
  { stopEarly = false, variants = [], ...request }: CompareRequest,
): ComparisonPlan {
  if (request.against?.trim() === '') return { obstacle: 'Name a branch, a tag or a commit.' }
  const wordings = [...firstVariants(request), ...variants]
  if (wordings.length === 1) return { obstacle: 'Choose at least one variant.' }
  if (request.models?.length === 0) return { obstacle: 'Choose at least one model.' }
  let cases
  try {
    cases = comparableCases(project, request, selectCases(project, request))
  } catch (error) {
    return { obstacle: messageOf(error) }
  }
  if (cases.length === 0) return { obstacle: NOTHING_TO_COMPARE }

  const { models, repeats } = resolveOptions(project, request)
  const factors = [count(cases.length, 'case'), count(wordings.length, 'wording')]
  if (models.length > 1) factors.push(count(models.length, 'model'))
  if (repeats > 1) factors.push(count(repeats, 'repeat'))
  const trials = count(cases.length * wordings.length * models.length * repeats, 'trial')
  const estimate = estimateRun(project, { ...request, variants: wordings, cases: cases.map(({ id }) => id) })
  const cost = estimate.requests === 0 ? 'No request goes to a real model.' : describeEstimate(estimate)
  return {
    summary: `${factors.join(' × ')} = ${trials}. ${cost}${stopEarly && estimate.requests > 0 ? ' Stopping early may spare many.' : ''}`,
    warning: tooFewWarning(cases, { comparisons: (wordings.length - 1) * models.length, stopEarly }),
  }
}
