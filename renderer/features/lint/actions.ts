import { BODY_KINDS } from '#shared/format/tool'
import { applyFix, describeFixes, switchRuleEdit, type Finding } from '#shared/lint/finding'
import { readPath } from '#shared/lint/subject'
import { changeTool } from '#shared/refactor/refactor'
import { edit } from '../../state/editing'
import { openFix, openPage } from '../../state/navigation'
import { currentProject } from '../../state/project'
import { callSaved } from '../../state/saving'
import type { MenuAction } from '../../ui/menu'
import { toast } from '../../ui/toast'

export function quickFix({ tool, fix }: Finding): void {
  const project = currentProject()
  edit(fix!.title, changeTool(project, tool!, applyFix(project.tools[tool!]!, fix!)))
}

export async function fixAll(): Promise<void> {
  const { edits, fixed } = await callSaved('lint.allFixes', {})
  if (fixed === 0) return toast('No finding has a quick fix.')
  edit('Apply all quick fixes', edits, { announce: describeFixes({ edits, fixed }) })
}

export function switchRule(rule: string, isOn: boolean, tool?: string): void {
  const state = isOn ? 'on' : 'off'
  edit(`Turn ${state} ${rule}`, [switchRuleEdit(currentProject(), rule, isOn, tool)], {
    announce: `\`${rule}\` is ${state} for ${tool === undefined ? 'the project' : `\`${tool}\``}.`,
  })
}

export function waysToTurnOff({ rule, tool }: Finding): MenuAction[] {
  const forProject = { label: `Turn off ${rule} for the project`, run: () => switchRule(rule, false) }
  if (tool === undefined) return [forProject]
  return [{ label: `Turn off ${rule} for this tool`, run: () => switchRule(rule, false, tool) }, forProject]
}

/** Opens the place where a finding can be mended. */
export function showFinding({ tool, case: caseId, path }: Finding): void {
  if (caseId !== undefined) return openPage({ kind: 'case', id: caseId })
  if (tool === undefined) return openPage({ kind: 'project' })
  if (path[0] === 'parameters') return openFix({ kind: 'parameter', tool, path: readPath(path).names })
  if (BODY_KINDS.some((kind) => kind === path[0])) return openFix({ kind: 'body', tool })
  openPage({ kind: 'tool', id: tool }, String(path[0]))
}
