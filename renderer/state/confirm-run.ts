import { estimateRun, describeEstimate } from '#shared/runs/estimate'
import type { RunRequest } from '#shared/runs/options'
import { ask } from '../ui/ask'
import { currentProject } from './project'

const MANY_REQUESTS = 100

/** Before a large run, says what it will take. */
export async function confirmRun(request: RunRequest): Promise<boolean> {
  const estimate = estimateRun(currentProject(), request)
  if (estimate.requests < MANY_REQUESTS) return true
  const choices = [{ value: 'run', label: 'Run', variant: 'primary' as const }]
  return (await ask({ title: 'Start a large run?', message: describeEstimate(estimate), choices })) === 'run'
}
