import type { Edit } from '../format/edits'
import { toFileId } from '../format/ids'
import { takenIds, type Project } from '../format/project'
import { NO_PARAMETERS, type Tool } from '../format/tool'
import type { Variant } from '../format/variant'
import { jsonEqual, parsePointer, toPointer, withValueAt, type Path } from '../json'
import { toJson } from '../json-text'
import { uniqueName } from '../names'
import { walkSchema } from '../schema/navigate'
import { reword, withOverlay } from '../variants/overlay'

export const DESCRIPTION_PATH = '/description'

/** A tool's description, or that of a part of its schema. */
export interface Passage {
  /** A JSON Pointer into the tool. */
  path: string
  /** The parameter as people write it, such as `filters.tags[]`. Null for the tool's own description. */
  parameter: string | null
  text: string
}

/** New texts for some of a tool's passages, by their paths. */
export type Wording = Record<string, string>

/** The description first. A parameter that has none yet is there too, with an empty text. */
export function passagesOf(tool: Tool): Passage[] {
  const passages: Passage[] = [{ path: DESCRIPTION_PATH, parameter: null, text: tool.description ?? '' }]
  const names: string[] = []
  for (const { node, path } of walkSchema(tool.parameters)) {
    const { description } = node
    const { name, isProperty } = describePlace(path)
    if (typeof description !== 'string' && !isProperty) continue
    names.push(uniqueName(name, names, ' #'))
    passages.push({
      path: toPointer(['parameters', ...path, 'description']),
      parameter: names.at(-1)!,
      text: typeof description === 'string' ? description : '',
    })
  }
  return passages
}

function describePlace(path: Path): { name: string; isProperty: boolean } {
  let name = ''
  let isProperty = false
  for (let index = 0; index < path.length; index++) {
    const key = path[index]
    isProperty = key === 'properties'
    if (isProperty || key === '$defs' || key === 'definitions') name += `${name && '.'}${path[++index]}`
    else if (key === 'items') name += '[]'
  }
  return { name: name || '(arguments)', isProperty }
}

/** The variant that changes these passages of one tool, and nothing else. */
export function variantWith(toolId: string, tool: Tool, wording: Wording): Variant {
  const { [DESCRIPTION_PATH]: description, ...inSchema } = wording
  const parameters = Object.entries(inSchema).reduce(
    (schema, [path, text]) => withValueAt(schema, parsePointer(path).slice(1), text || undefined),
    tool.parameters ?? NO_PARAMETERS,
  )
  return withOverlay(
    {},
    toolId,
    reword(toolId, tool, {}, { ...(description !== undefined && { description }), parameters }),
  )
}

export function hasSameWording(left: Tool, right: Tool): boolean {
  return toJson(passagesOf(left)) === toJson(passagesOf(right))
}

export type VariantEdit = Extract<Edit, { kind: 'variant' }>

/** Saves a variant under a free name. Where one already says the same, the edit names that one and changes nothing. */
export function newVariantEdit(project: Project, name: string, variant: Variant): VariantEdit {
  const { variants } = project
  const same = Object.keys(variants).find((other) => jsonEqual(variants[other], variant))
  const id = same ?? uniqueName(toFileId(name).slice(-70), takenIds(project, 'variants'))
  return { kind: 'variant', id, before: same ? variant : null, after: variant }
}
