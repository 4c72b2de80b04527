import { realpathSync } from 'node:fs'
import { UserError } from '#shared/errors'
import { linkedTools, serverOf } from '#shared/format/link'
import { allCases, type Project } from '#shared/format/project'
import { parseCodeReference } from '#shared/format/tool'
import { isFirstTurn, type RunRequest } from '#shared/runs/options'
import { sourceChangesOf } from '#shared/sources/fields'
import { sourceObstacles } from '#shared/sources/notices'
import type { ReadRequest } from '../sources/reader'
import type { Workspace } from '../workspace/workspace'

/** False for most projects, which then load none of this feature. */
export function hasSources({ links, tools }: Project): boolean {
  const isOutside = (code: string): boolean => !parseCodeReference(code).file.startsWith('tools/')
  return links !== undefined || Object.values(tools).some(({ code }) => code !== undefined && isOutside(code))
}

export async function readSources(workspace: Workspace, request: ReadRequest): Promise<void> {
  if (!hasSources(workspace.project)) return
  await recoverFromCrash(workspace)
  await (await import('../sources/reader')).readLinkedSources(workspace, request)
}

/** An apply that died before its proof must not be taken for a change in the source. */
export async function recoverFromCrash({ dir }: Workspace): Promise<void> {
  const { recoverApply } = await import('../apply/restore')
  recoverApply(realpathSync(dir))
}

/** The linked servers that a run may connect to anyway. */
export function serversInUse(project: Project, request: RunRequest): string[] {
  const callsTools = (): boolean => allCases(project).some((testCase) => !isFirstTurn(project, request, testCase))
  const servers = [...linkedTools(project)].flatMap(
    ([id, { file }]) => (project.tools[id]?.mcp && serverOf(file)) ?? [],
  )
  return servers.length > 0 && request.replay === undefined && callsTools() ? servers : []
}

/** Nothing may be tested on a copy that the source has left behind. */
export function refuseOutOfStep(workspace: Workspace): void {
  const { project } = workspace
  const untrusted = sourceChangesOf(project).failures.find(({ kind }) => kind === 'untrusted')
  if (untrusted) workspace.requireTrust(`read the tools of ${untrusted.file}`)
  const obstacles = sourceObstacles(project)
  if (obstacles.length === 0) return
  const remedy = 'To settle this, run `callsheet sync`, or open Sources in the window.'
  throw new UserError([...obstacles, remedy].join('\n'))
}
