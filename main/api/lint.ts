import { setImmediate } from 'node:timers/promises'
import type { lintApi } from '#shared/api/lint'
import type { Finding } from '#shared/lint/finding'
import { GuardedLinter } from '../lint/guarded'
import { LastRunLinter } from '../lint/last-run'
import { fixProject } from '../lint/lint'
import { STRETCH_MS } from '../system/pacing'
import type { Workspace } from '../workspace/workspace'
import type { Handlers } from './session'

const linters = new WeakMap<Workspace, (GuardedLinter | LastRunLinter)[]>()

export const lintHandlers: Handlers<typeof lintApi> = {
  async 'lint.engineFindings'(_, { workspace }) {
    if (!linters.has(workspace)) linters.set(workspace, [new GuardedLinter(), new LastRunLinter(workspace.history)])
    const findings: Finding[] = []
    let started = performance.now()
    for (const linter of linters.get(workspace)!) {
      for (const step of linter.lint(workspace.project)) {
        findings.push(...step)
        if (performance.now() - started < STRETCH_MS) continue
        await setImmediate()
        started = performance.now()
      }
    }
    return findings
  },
  'lint.allFixes': (_, { workspace }) => fixProject(workspace.project),
}
