import { toolEdit, type Edit } from '#shared/format/edits'
import type { Project } from '#shared/format/project'
import { toJson } from '#shared/json-text'
import { applyFix, type Finding } from '#shared/lint/finding'
import { lintReport } from '#shared/lint/report'
import { referenceEdits } from '#shared/refactor/references'
import { GuardedLinter } from './guarded'

/** The findings on the definitions alone, with no history. */
export function lintProject(project: Project, guarded = new GuardedLinter()): Finding[] {
  return lintReport(project, { findings: [...guarded.lint(project)].flat(), mistakes: [] }).findings
}

/**
 * Applies the quick fixes that are listed now, and none that they bring to light. A fix is made for the tool as it was,
 * so each round lints again, and takes one for each tool.
 */
export function fixProject(project: Project): { edits: Edit[]; fixed: number } {
  let { tools } = project
  let fixed = 0
  const guarded = new GuardedLinter()
  const fixable = (): Finding[] => lintProject({ ...project, tools, suites: {} }, guarded).filter(({ fix }) => fix)
  const keyOf = ({ tool, path, message }: Finding): string => toJson([tool, path, message])
  const listed = new Map<string, number>()
  for (const key of fixable().map(keyOf)) listed.set(key, (listed.get(key) ?? 0) + 1)
  for (;;) {
    const due = fixable().filter((finding) => listed.get(keyOf(finding)))
    if (due.length === 0) break
    const next = new Map(due.map((finding) => [finding.tool!, finding]))
    for (const key of Array.from(next.values(), keyOf)) listed.set(key, listed.get(key)! - 1)
    fixed += next.size
    tools = { ...tools, ...Object.fromEntries(Array.from(next, ([id, { fix }]) => [id, applyFix(tools[id]!, fix!)])) }
  }
  const changed = Object.entries(tools).filter(([id, tool]) => tool !== project.tools[id])
  const changes = changed.map(([id, { name = id }]) => ({ id, newId: id, newName: name, moves: [] }))
  const edits = [...changed.map(([id, tool]) => toolEdit(project, id, tool)), ...referenceEdits(project, changes)]
  return { edits, fixed }
}
