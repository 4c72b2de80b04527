import { jsonEqual, mapKeys, own, withValueAt } from '../json'
import { renameInCase, renameInOverlay, renameInTool } from './renaming'
import { expectedTools, type Case } from '../format/case'
import { sourceEdit, toolEdit, variantEdit, type Edit } from '../format/edits'
import type { Project } from '../format/project'
import { mapToolIds } from '../format/references'
import { parseCodeReference, type Tool } from '../format/tool'
import type { Overlay } from '../format/variant'

/** An edit for each case that `change` alters, or deletes by returning null. */
function caseEdits({ suites }: Project, change: (testCase: Case) => Case | null): Edit[] {
  const edits = Object.entries(suites).flatMap(([suite, cases]) =>
    cases.flatMap((before, index): Edit[] => {
      const after = change(before)
      return jsonEqual(before, after) ? [] : [{ kind: 'case', suite, index, before, after }]
    }),
  )
  // The last goes first, so that an undo puts each back at its index.
  return edits.toReversed()
}

function overlayEdits(
  project: Project,
  id: string,
  change: (tools: Record<string, Overlay>) => Record<string, Overlay>,
): Edit[] {
  return Object.entries(project.variants).flatMap(([name, variant]) =>
    variant.tools && own(variant.tools, id)
      ? variantEdit(project, name, { ...variant, tools: change(variant.tools) })
      : [],
  )
}

/** The tool's code file, where it is named after the tool and no other tool uses it. */
function ownSource({ tools, sources }: Project, id: string): string | undefined {
  const file = `tools/${id}.ts`
  const users = Object.keys(tools).filter(
    (other) => tools[other]!.code && parseCodeReference(tools[other]!.code).file === file,
  )
  return jsonEqual(users, [id]) && own(sources, file) !== undefined ? file : undefined
}

/** A copy of a tool under another ID, with a code file of its own where the original has one. */
export function copyTool(project: Project, id: string, newId: string, name = newId): Edit[] {
  const tool: Tool = { name, ...withValueAt(own(project.tools, id)!, ['name'], undefined) }
  const source = ownSource(project, id)
  if (!source || own(project.sources, `tools/${newId}.ts`) !== undefined) return [toolEdit(project, newId, tool, id)]
  const code = tool.code!.replace(/^[^#]*/, () => `./${newId}.ts`)
  return [
    sourceEdit(project, `tools/${newId}.ts`, project.sources[source]!),
    toolEdit(project, newId, { ...tool, code }, id),
  ]
}

function removeFiles(project: Project, id: string): Edit[] {
  const source = ownSource(project, id)
  return [toolEdit(project, id, null), ...(source ? [sourceEdit(project, source, null)] : [])]
}

/** Cases and variants follow. The name that the model sees follows too, unless it was worded apart from the ID. */
export function renameTool(project: Project, id: string, newId: string): Edit[] {
  const { name = id } = own(project.tools, id)!
  const rename = (other: string): string => (other === id ? newId : other)
  const copy = copyTool(project, id, newId, rename(name))
  const hasMovedCode = copy.length > 1
  return [
    ...copy,
    ...caseEdits(project, (testCase) => mapToolIds(testCase, rename)),
    ...overlayEdits(project, id, (tools) => mapKeys(tools, rename)),
    ...(hasMovedCode ? removeFiles(project, id) : [toolEdit(project, id, null)]),
  ]
}

/** The cases that expect the tool go with it, since they could never run. Other mentions of it are dropped. */
export function deleteTool(project: Project, id: string): Edit[] {
  const forget = (testCase: Case): Case | null => {
    if (expectedTools(testCase).includes(id)) return null
    const offering = withValueAt(
      testCase,
      ['tools'],
      testCase.tools?.filter((other) => other !== id),
    )
    return testCase.fixtures ? withValueAt(offering, ['fixtures', id], undefined) : offering
  }
  return [
    ...caseEdits(project, forget),
    ...overlayEdits(project, id, (tools) => withValueAt(tools, [id], undefined)),
    ...removeFiles(project, id),
  ]
}

/** Renames a top-level parameter. Fixtures, HTTP placeholders, cases and variants follow, and code does not. */
export function renameParameter(project: Project, id: string, key: string, newKey: string): Edit[] {
  const tool = own(project.tools, id)!
  const { name = id } = tool
  const args = { [key]: newKey }
  return [
    toolEdit(project, id, renameInTool(tool, args)),
    ...caseEdits(project, (testCase) => renameInCase(testCase, { id, oldName: name, newName: name, args })),
    ...overlayEdits(project, id, (tools) => withValueAt(tools, [id], renameInOverlay(tools[id]!, args))),
  ]
}
