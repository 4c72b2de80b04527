import { UserError } from '#shared/errors'
import { formatProblem, problemsInUse } from '#shared/format/project'
import { count } from '#shared/text'
import { BrokenSchema } from '../project/broken-schema'
import { Workspace } from '../workspace/workspace'

const MOST_PROBLEMS_SHOWN = 20

/** Opens a project for one command, and ends its processes afterwards. Running a project is the consent to run its code. */
export async function withWorkspace<T>(dir: string, work: (workspace: Workspace) => Promise<T> | T): Promise<T> {
  const workspace = new Workspace(dir, { isTrusted: true })
  try {
    return await work(workspace)
  } catch (error) {
    throw error instanceof BrokenSchema ? new UserError(formatProblem(error.placeIn(workspace.folder.files))) : error
  } finally {
    await workspace.close()
  }
}

/** A script must not pass because a broken case was left out. */
export function refuseMistakes({ project }: Workspace, variants: string[] = [], usesCases = true): void {
  const problems = problemsInUse(project, variants, usesCases)
  if (problems.length === 0) return
  throw new UserError(
    [
      `The project has ${count(problems.length, 'mistake')}.`,
      ...problems.slice(0, MOST_PROBLEMS_SHOWN).map(formatProblem),
    ].join('\n'),
  )
}
