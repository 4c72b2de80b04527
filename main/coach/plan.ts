import { planImprovement, type ImprovePlan } from '#shared/coach/improvement'
import type { ImproveRequest } from '#shared/coach/request'
import { projectToCompare } from '#shared/compare/first-turn'
import { defaultsOf } from '#shared/format/settings'
import type { Workspace } from '../workspace/workspace'

/** The plan for Improve, with the failures of the last runs shared between its two sets. */
export function planFor({ project, history }: Workspace, request: ImproveRequest): ImprovePlan {
  const model = request.model ?? defaultsOf(project.settings).model
  const failed = history.latestTrials().filter(({ trial }) => trial.model === model && trial.status === 'fail')
  return planImprovement(projectToCompare(project), request, new Set(failed.map(({ trial }) => trial.case)))
}
