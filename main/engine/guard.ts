import { UserError, type Problem } from '#shared/errors'
import { formatProblem, problemsInUse } from '#shared/format/project'
import type { RunRequest } from '#shared/runs/options'
import { sourceNotices } from '#shared/sources/notices'
import { count } from '#shared/text'
import { BrokenSchema } from '../project/broken-schema'
import type { Workspace } from '../workspace/workspace'
import { readSources, refuseOutOfStep, serversInUse } from './source-guard'

const MOST_PROBLEMS_SHOWN = 20

/** What an operation uses beside the settings and the tools. Mistakes elsewhere do it no harm. */
export interface Uses {
  variants?: (string | undefined)[]
  cases: boolean
  /** Set where the operation brings definitions of its own, so that the linked sources do not concern it. */
  ownDefinitions?: boolean
  /** Set for a run, which reads the servers that it calls and is told how its tools differ from those that ship. */
  run?: { request: RunRequest; control: { signal: AbortSignal; onNotice?: (notice: string) => void } }
}

/**
 * Does `work` on the files and the linked sources as they are now, unless one that it uses has a mistake: what cannot be read is missing from
 * the project, and nothing may pass by being left out.
 */
export async function guarded<T>(workspace: Workspace, uses: Uses, work: () => Promise<T> | T): Promise<T> {
  workspace.refresh()
  if (!uses.ownDefinitions) {
    const servers = uses.run && serversInUse(workspace.project, uses.run.request)
    await readSources(workspace, { servers, signal: uses.run?.control.signal })
    refuseOutOfStep(workspace)
  }
  refuseMistakes(workspace, uses)
  if (uses.run) for (const notice of sourceNotices(workspace.project)) uses.run.control.onNotice?.(notice)
  try {
    return await work()
  } catch (error) {
    throw error instanceof BrokenSchema ? mistakesError([error.placeIn(workspace.folder.files)]) : error
  }
}

/** Reads no file, for what is asked on every keystroke. */
export function refuseMistakes({ project }: Workspace, { variants = [], cases }: Uses): void {
  const named = variants.filter((name) => name !== undefined)
  const problems = problemsInUse(project, named, cases)
  if (problems.length > 0) throw mistakesError(problems)
}

function mistakesError(problems: Problem[]): UserError {
  const lines = problems.slice(0, MOST_PROBLEMS_SHOWN).map(formatProblem)
  const message = [`The project has ${count(problems.length, 'mistake')}.`, ...lines].join('\n')
  return new UserError(message, { code: 'project-mistakes', data: { problems } })
}
