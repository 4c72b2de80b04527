import type { Project } from '../format/project'
import type { Tool } from '../format/tool'
import { own } from '../json'
import { toJson } from '../json-text'
import { applyVariant, toolsFor } from './applied-variant'
import { isFirstTurn, resolveOptions, selectCases, type RunRequest } from './options'
import { digestOf } from './random'

export interface LiveTool {
  id: string
  /** A digest of what its calls reach, so that leave given for one server does not pass to another. It holds no key. */
  reach: number
}

/** Whether a call can change something outside the project. Code is left out: its author knows what it does. */
function mayChangeThings({ mcp, http }: Tool): boolean {
  return mcp !== undefined || !/^(GET|HEAD|OPTIONS)$/i.test(http?.method ?? 'GET')
}

export function allLiveTools({ tools, settings }: Project): LiveTool[] {
  return Object.entries(tools)
    .filter(([, tool]) => mayChangeThings(tool))
    .map(([id, { mcp, http }]) => {
      const target = mcp ? [own(settings.mcpServers, mcp.server), mcp.tool] : [http?.method, http?.url, http?.headers]
      return { id, reach: digestOf(toJson(target)) }
    })
}

/** Those that a model could call in this run, whatever the cases expect. */
export function liveToolsOf(project: Project, request: RunRequest): LiveTool[] {
  const all = allLiveTools(project)
  if (request.replay || all.length === 0) return []
  const cases = selectCases(project, request).filter((one) => !one.call && !isFirstTurn(project, request, one))
  const live = new Set<string>()
  for (const name of resolveOptions(project, request).variants) {
    const applied = applyVariant(project, name, own(project.variants, name))
    const tools = applied.tools.filter(({ tool }) => mayChangeThings(tool))
    for (const testCase of cases) {
      if (tools.every(({ id }) => live.has(id))) break
      for (const { id, tool } of toolsFor(applied, testCase)) if (mayChangeThings(tool)) live.add(id)
    }
  }
  return all.filter(({ id }) => live.has(id))
}

export function idsOf(tools: LiveTool[]): string[] {
  return [...new Set(tools.map(({ id }) => id))].sort()
}
