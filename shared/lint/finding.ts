import { settingsEdit, toolEdit, type Edit } from '../format/edits'
import type { Project } from '../format/project'
import type { Tool } from '../format/tool'
import { own, unlessEmpty, withValueAt, type Json, type Path } from '../json'
import type { TextRange } from '../language/sentences'
import { count } from '../text'
import { severityOf, type RuleId, type Severity } from './rules'

/** Changes to a tool. One with no `value` removes what is at its path. */
export interface QuickFix {
  title: string
  changes: { path: Path; value?: Json }[]
}

/** What a check reports, before it is known whose it is. */
export interface Remark {
  rule: RuleId
  message: string
  /** Into the tool, the case or the settings. It may name a key that is missing. */
  path: Path
  /** The words at fault, where `path` leads to text. */
  range?: TextRange
  /** Given where it differs from the rule's own. */
  severity?: Severity
  fix?: QuickFix
}

/** About a case where it names one, or else about a tool, or else about the project. */
export interface Finding extends Remark {
  severity: Severity
  tool?: string
  case?: string
}

export function findingsOf(remarks: Iterable<Remark>, owner: Pick<Finding, 'tool' | 'case'> = {}): Finding[] {
  return Array.from(remarks, (remark) => ({
    ...owner,
    ...remark,
    severity: remark.severity ?? severityOf(remark.rule),
  }))
}

export function setting(title: string, path: Path, value: Json | undefined): QuickFix {
  return { title, changes: [{ path, value }] }
}

export function applyFix(tool: Tool, { changes }: QuickFix): Tool {
  return changes.reduce((fixed, { path, value }) => withValueAt(fixed, path, value), tool)
}

export function isTurnedOff({ settings, tools }: Project, { rule, tool }: Finding): boolean {
  return Boolean(settings.lint?.off?.includes(rule) || (tool && own(tools, tool)?.lint?.off?.includes(rule)))
}

/** Turns a rule off or on again, for one tool or else for the project. */
export function switchRuleEdit(project: Project, rule: string, isOn: boolean, toolId?: string): Edit {
  const switched = <T extends Pick<Tool, 'lint'>>(owner: T): T => {
    const off = [...(owner.lint?.off ?? []).filter((other) => other !== rule), ...(isOn ? [] : [rule])]
    const lint = withValueAt(owner.lint ?? {}, ['off'], unlessEmpty(off))
    return withValueAt(owner, ['lint'], unlessEmpty(lint))
  }
  return toolId === undefined
    ? settingsEdit(project, switched(project.settings))
    : toolEdit(project, toolId, switched(project.tools[toolId]!))
}

export function describeFixes({ edits, fixed }: { edits: Edit[]; fixed: number }): string {
  return `Applied ${count(fixed, 'fix', 'fixes')} to ${count(edits.filter(({ kind }) => kind === 'tool').length, 'tool')}.`
}
