import type { Project } from '../format/project'
import type { Tool } from '../format/tool'
import { own } from '../json'
import { buildArm, toolsFor } from './arm'
import { isFirstTurn, resolveOptions, selectCases, type RunRequest } from './options'

/** Whether a call can change something outside the project. Code is left out: its author knows what it does. */
export function mayChangeThings({ mcp, http }: Tool): boolean {
  return mcp !== undefined || !/^(GET|HEAD|OPTIONS)$/i.test(http?.method ?? 'GET')
}

/** The IDs of such tools that a model could call in this run, whatever the cases expect. */
export function liveToolsOf(project: Project, request: RunRequest): string[] {
  if (request.replay || !Object.values(project.tools).some(mayChangeThings)) return []
  const cases = selectCases(project, request).filter((one) => !one.call && !isFirstTurn(project, request, one))
  const live = new Set<string>()
  for (const name of resolveOptions(project, request).variants) {
    const arm = buildArm(project, name, own(project.variants, name))
    const tools = arm.tools.filter(({ tool }) => mayChangeThings(tool))
    for (const testCase of cases) {
      if (tools.every(({ id }) => live.has(id))) break
      for (const { id, tool } of toolsFor(arm, testCase)) if (mayChangeThings(tool)) live.add(id)
    }
  }
  return [...live].sort()
}
