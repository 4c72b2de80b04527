import { setImmediate } from 'node:timers/promises'
import type { LintDocument, LintOptions } from '#shared/api/library.d'
import type { Edit } from '#shared/format/edits'
import { toPointer } from '#shared/json'
import type { Finding } from '#shared/lint/finding'
import { lintReport, type EngineFindings } from '#shared/lint/report'
import { reasonOf } from '#shared/lint/rules'
import { estimateTools } from '#shared/lint/tokens'
import { sum } from '#shared/numbers'
import { GuardedLinter } from '../lint/guarded'
import { LastRunLinter } from '../lint/last-run'
import { fixProject } from '../lint/lint'
import { locator } from '../lint/locate'
import { brokenVariantSchemas } from '../project/broken-schema'
import { STRETCH_MS } from '../system/pacing'
import type { Workspace } from '../workspace/workspace'
import { readSources, refuseOutOfStep } from './source-guard'

const MISTAKE = {
  severity: 'error',
  rule: 'file',
  reason: 'A project with a mistake in a file cannot be run.',
} as const

export class LintOperations {
  #linters: (GuardedLinter | LastRunLinter)[]

  constructor(private readonly workspace: Workspace) {
    this.#linters = [new GuardedLinter(), new LastRunLinter(workspace.history)]
  }

  async engineFindings(): Promise<EngineFindings> {
    const { project, folder } = this.workspace
    const findings: Finding[] = []
    let started = performance.now()
    for (const linter of this.#linters) {
      for (const step of linter.lint(project)) {
        findings.push(...step)
        if (performance.now() - started < STRETCH_MS) continue
        await setImmediate()
        started = performance.now()
      }
    }
    return { findings, mistakes: brokenVariantSchemas(project, folder.files) }
  }

  async report({ hints = true, tokens }: LintOptions): Promise<LintDocument> {
    await this.#read()
    const { project, folder } = this.workspace
    const locate = locator(folder.files)
    const { mistakes, totals, findings: all } = lintReport(project, await this.engineFindings())
    const found = all
      .filter(({ severity }) => hints || severity !== 'hint')
      .map((finding) => ({
        ...locate(finding),
        ...finding,
        path: toPointer(finding.path),
        reason: reasonOf(finding.rule),
        fix: finding.fix?.title,
      }))
    const findings = [...mistakes.map((problem) => ({ ...problem, ...MISTAKE })), ...found].sort((left, right) =>
      left.file < right.file ? -1 : left.file > right.file ? 1 : left.line - right.line,
    )
    const tools = tokens ? await estimateTools(project.tools) : undefined
    return {
      version: 1,
      summary: { errors: totals.error, warnings: totals.warning, hints: hints ? totals.hint : 0 },
      findings,
      ...(tools && { tokens: { estimate: true, total: sum(Object.values(tools)), tools } }),
    }
  }

  /** The edits that would apply every quick fix. Nothing is saved. */
  allFixes(): { edits: Edit[]; fixed: number } {
    return fixProject(this.workspace.project)
  }

  async fix(): Promise<{ edits: Edit[]; fixed: number }> {
    await this.#read()
    const fixes = this.allFixes()
    this.workspace.save(fixes.edits)
    return fixes
  }

  /** Only linked sources are read, so that the lint of any other project runs none of its code. */
  async #read(): Promise<void> {
    this.workspace.refresh()
    if (!this.workspace.project.links) return
    await readSources(this.workspace, {})
    refuseOutOfStep(this.workspace)
  }
}
