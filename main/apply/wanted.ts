// What differs between the project, or one of its variants, and the source.
import type { ApplyRequest, LeftField } from '#shared/api/apply'
import { UserError } from '#shared/errors'
import { linkOf, serverOf } from '#shared/format/link'
import { toolNamed, type Project } from '#shared/format/project'
import { BASE_VARIANT, type Variant } from '#shared/format/variant'
import { jsonEqual, own, type Json, type Path } from '#shared/json'
import { overlayTool } from '#shared/runs/applied-variant'
import { walkSchema } from '#shared/schema/navigate'
import { definitionDifferences, editedFields, fieldText } from '#shared/sources/fields'
import { suggest } from '#shared/text'
import type { Change, Field, ShippedTool } from './places'

export interface Wanted {
  changes: Change[]
  /** Changes beyond wording. `near` is the description that stands closest to each. */
  others: (LeftField & { near?: Field })[]
}

const NOT_WORDING = { reason: 'not-wording', message: 'Only descriptions are written back.' } as const

export function wantedChanges(project: Project, request: ApplyRequest, shipped: ShippedTool[]): Wanted {
  const variant = variantOf(project, request)
  const ids = new Set(request.tools ?? [...Object.keys(project.tools), ...Object.keys(variant.tools ?? {})])
  const wanted: Wanted = { changes: [], others: [] }
  for (const id of ids) {
    const [here, overlay, linked] = [toolNamed(project, id), own(variant.tools, id), linkOf(project, id)]
    const tool = shipped.find((each) => each.id === id)
    const fields = definitionDifferences(id, linked?.shipped ?? here, overlayTool(here, overlay))
    const renames = Object.entries(overlay?.renameArgs ?? {}).map(([name, shown]) => ({
      path: ['parameters', 'properties', name, 'name'],
      source: name,
      here: shown,
    }))
    if (!linked && request.tools && fields.length + renames.length === 0)
      throw new UserError(`The tool \`${id}\` is not linked to a source.`)
    for (const { path, source: before, here: after } of [...fields, ...renames]) {
      const field = { tool: id, path, before: fieldText(before), after: fieldText(after) }
      const owner = tool && nearestDescription(tool, path)
      if (!tool) wanted.others.push({ ...field, ...noSource(linked?.file) })
      else if (jsonEqual(owner, path) && isText(before) && isText(after))
        wanted.changes.push({ tool, path, before, after })
      else wanted.others.push({ ...field, ...NOT_WORDING, near: { tool, path: owner! } })
    }
  }
  if (!request.tools) wanted.others.push(...beyondTools(project, variant))
  return wanted
}

function variantOf({ variants }: Project, { variant = {} }: ApplyRequest): Variant {
  const found = typeof variant !== 'string' ? variant : variant === BASE_VARIANT ? {} : own(variants, variant)
  if (!found)
    throw new UserError(`There is no variant named \`${variant}\`.${suggest(String(variant), Object.keys(variants))}`)
  return found
}

function isText(value: Json | undefined): value is string | undefined {
  return value === undefined || typeof value === 'string'
}

/** That of the innermost schema on the path. A `description` inside a default or an example is no such thing. */
function nearestDescription({ definition }: ShippedTool, path: Path): Path {
  const schemas = Array.from(walkSchema(definition.parameters), (schema) => ['parameters', ...schema.path])
  const owners = schemas.filter((schema) => schema.every((key, index) => path[index] === key))
  const owner = owners.at(-1) ?? []
  return owner.length === 1 && path[1] !== 'description' ? ['description'] : [...owner, 'description']
}

function noSource(file: string | undefined): Pick<LeftField, 'reason' | 'message'> {
  const message =
    file === undefined
      ? 'The tool is not linked to a source.'
      : serverOf(file) === undefined
        ? `${file} is not on this machine.`
        : `It comes from the running server \`${serverOf(file)}\`. To write it back, link the server’s source file.`
  return { reason: 'no-source', message }
}

function beyondTools(project: Project, { system, instructions = {}, routing }: Variant): LeftField[] {
  const { settings } = project
  const edited = editedFields(project).filter(
    ({ tool }) => serverOf(tool) !== undefined && !own(instructions, serverOf(tool)!),
  )
  return [
    { path: ['system prompt'], before: settings.system ?? '', after: system ?? settings.system ?? '' },
    { path: ['routing'], before: '', after: routing ?? '' },
    ...edited.map(({ tool, path, source, here }) => ({
      tool,
      path,
      before: fieldText(source),
      after: fieldText(here),
    })),
    ...Object.entries(instructions).map(([server, after]) => ({
      tool: `mcp:${server}`,
      path: ['instructions'],
      before: own(settings.mcpServers, server)?.instructions ?? '',
      after,
    })),
  ].flatMap((field) => (field.before === field.after ? [] : { ...field, ...NOT_WORDING }))
}
