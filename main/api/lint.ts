import type { lintApi } from '#shared/api/lint'
import { GuardedLinter } from '../lint/guarded'
import { LastRunLinter } from '../lint/last-run'
import { estimateTools } from '../lint/tokens'
import type { Workspace } from '../workspace/workspace'
import type { Handlers } from './session'

const linters = new WeakMap<Workspace, (GuardedLinter | LastRunLinter)[]>()

export const lintHandlers: Handlers<typeof lintApi> = {
  'lint.engineFindings'(_, { workspace }) {
    if (!linters.has(workspace)) linters.set(workspace, [new GuardedLinter(), new LastRunLinter(workspace.history)])
    return linters.get(workspace)!.flatMap((linter) => linter.lint(workspace.project))
  },
  'lint.tokens': (_, { workspace }) => estimateTools(workspace.project.tools),
}
