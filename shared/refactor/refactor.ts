import { sourceEdit, toolEdit, type Edit } from '../format/edits'
import type { Project } from '../format/project'
import { definitionOf, NO_PARAMETERS, parseCodeReference, type Tool } from '../format/tool'
import { jsonEqual, own, withValueAt } from '../json'
import { detectMoves } from './detect'
import { moveInSchema, type ParameterMove } from './parameters'
import { followInBody, referenceEdits } from './references'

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
  // Without `tool`, the server is asked for the tool's ID.
  if (tool.mcp) tool.mcp = { ...tool.mcp, tool: tool.mcp.tool ?? id }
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
  const newName = name === id ? newId : name
  const copy = copyTool(project, id, newId, newName)
  const hasMovedCode = copy.length > 1
  return [
    ...copy,
    ...referenceEdits(project, [{ id, newId, newName, moves: [] }]),
    ...(hasMovedCode ? removeFiles(project, id) : [toolEdit(project, id, null)]),
  ]
}

/** The cases that expect the tool go with it, since they could never run. Other mentions of it are dropped. */
export function deleteTool(project: Project, id: string): Edit[] {
  const { name: newName } = definitionOf(id, own(project.tools, id)!)
  return [...referenceEdits(project, [{ id, newId: null, newName, moves: [] }]), ...removeFiles(project, id)]
}

/** Gives a tool a new definition. Its body, which still uses the old names, follows with the cases and variants. */
export function changeTool(
  project: Project,
  id: string,
  after: Tool,
  moves = detectMoves(own(project.tools, id)?.parameters, after.parameters),
): Edit[] {
  return [
    toolEdit(project, id, followInBody(after, moves)),
    ...referenceEdits(project, [{ id, newId: id, newName: definitionOf(id, after).name, moves }]),
  ]
}

/** Renames or removes a parameter, at any depth. Code does not follow. */
export function moveParameter(project: Project, id: string, move: ParameterMove): Edit[] {
  const tool = own(project.tools, id)!
  return changeTool(project, id, { ...tool, parameters: moveInSchema(tool.parameters ?? NO_PARAMETERS, [move]) }, [
    move,
  ])
}
