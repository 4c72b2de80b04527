import { toolEdit, type Edit } from '#shared/format/edits'
import type { Project } from '#shared/format/project'
import { applyFix, isTurnedOff, type Finding } from '#shared/lint/finding'
import { lintDefinitions } from '#shared/lint/linter'
import { referenceEdits } from '#shared/refactor/references'
import type { History } from '../history/history'
import { GuardedLinter } from './guarded'
import { LastRunLinter } from './last-run'

/** Bounds the work where one fix would undo another. */
const MOST_FIXES_OF_A_TOOL = 200

/** Every finding that is not turned off. */
export function lintProject(project: Project, history?: History, guarded = new GuardedLinter()): Finding[] {
  const steps = [...guarded.lint(project), ...(history ? new LastRunLinter(history).lint(project) : [])]
  return [...lintDefinitions(project), ...steps.flat()].filter((finding) => !isTurnedOff(project, finding))
}

/** Applies every quick fix. A fix is made for the tool as it was, so each round takes one for each tool. */
export function fixProject(project: Project): { edits: Edit[]; fixed: number } {
  let { tools } = project
  let fixed = 0
  const guarded = new GuardedLinter()
  for (let round = 0; round < MOST_FIXES_OF_A_TOOL; round++) {
    const fixable = lintProject({ ...project, tools, suites: {} }, undefined, guarded).filter(({ fix }) => fix)
    const next = new Map(fixable.map(({ tool, fix }) => [tool!, applyFix(tools[tool!]!, fix!)]))
    if (next.size === 0) break
    fixed += next.size
    tools = { ...tools, ...Object.fromEntries(next) }
  }
  const changed = Object.entries(tools).filter(([id, tool]) => tool !== project.tools[id])
  const changes = changed.map(([id, { name = id }]) => ({ id, newId: id, newName: name, moves: [] }))
  const edits = [...changed.map(([id, tool]) => toolEdit(project, id, tool)), ...referenceEdits(project, changes)]
  return { edits, fixed }
}
