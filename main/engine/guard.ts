import { UserError, type Problem } from '#shared/errors'
import { formatProblem, problemsInUse } from '#shared/format/project'
import { count } from '#shared/text'
import { BrokenSchema } from '../project/broken-schema'
import type { Workspace } from '../workspace/workspace'

const MOST_PROBLEMS_SHOWN = 20

/** What an operation uses beside the settings and the tools. Mistakes elsewhere do it no harm. */
export interface Uses {
  variants?: (string | undefined)[]
  cases: boolean
}

/**
 * Does `work` on the files as they are now, unless one that it uses has a mistake: what cannot be read is missing from
 * the project, and nothing may pass by being left out.
 */
export async function guarded<T>(workspace: Workspace, uses: Uses, work: () => Promise<T> | T): Promise<T> {
  workspace.refresh()
  refuseMistakes(workspace, uses)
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
