import type { Problem } from '../errors'
import type { Project } from '../format/project'
import { isTurnedOff, type Finding } from './finding'
import { lintDefinitions } from './linter'
import type { Severity } from './rules'

/** What only the engine can find, since it takes users' patterns, the history or the text of the files. */
export interface EngineFindings {
  findings: Finding[]
  mistakes: Problem[]
}

export interface LintReport extends EngineFindings {
  /** Mistakes in files count as errors. */
  totals: Record<Severity, number>
}

/** All that is wrong with a project and not turned off, for the window and the command line alike. */
export function lintReport(project: Project, engine: EngineFindings): LintReport {
  const findings = [...lintDefinitions(project), ...engine.findings].filter((finding) => !isTurnedOff(project, finding))
  const mistakes = [...project.problems, ...engine.mistakes]
  const totals = { error: mistakes.length, warning: 0, hint: 0 }
  for (const { severity } of findings) totals[severity]++
  return { findings, mistakes, totals }
}
