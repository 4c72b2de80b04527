import { UserError } from '../errors'
import { settingsEdit, toolEdit, variantEdit, type Edit } from '../format/edits'
import type { Project } from '../format/project'
import { definitionOf, type Tool } from '../format/tool'
import type { Variant } from '../format/variant'
import { jsonEqual, mapValues, own, withValueAt } from '../json'
import { toJson } from '../json-text'
import { overlayTool } from '../runs/applied-variant'
import { changesNothing, withOverlay } from './overlay'
import { canRenameArguments, renameInCase, renameInOverlay, renameInTool, type Renaming } from '../refactor/renaming'

interface Adoption {
  /** To be made together, and undone together. */
  edits: Edit[]
  /** What could not be written into the project and stays in the variant, each as a sentence. */
  leftovers: string[]
}

/**
 * Makes a wording the project's own. Cases and other variants follow where it renames a tool or an argument.
 * The variant `name` goes, unless something is left over or it now says something other than `variant`.
 */
export function adopt(project: Project, name: string, variant: Variant): Adoption {
  const edits: Edit[] = []
  const renamings: Renaming[] = []
  const leftovers: string[] = []
  let rest: Variant = variant.routing ? { routing: variant.routing } : {}
  if (variant.routing) leftovers.push('Picking a category first is a design for your agent, not part of a tool.')
  if (variant.system !== undefined) edits.push(settingsEdit(project, { ...project.settings, system: variant.system }))

  for (const [id, { renameArgs, fixtures, ...wording }] of Object.entries(variant.tools ?? {})) {
    const original = own(project.tools, id)
    if (!original) throw new UserError(`\`${name}\` rewords the tool \`${id}\`, which no longer exists.`)
    const takesFixtures = !hasLiveBody(original)
    const takesNames = canRenameArguments(original)
    if (fixtures && !takesFixtures) leftovers.push(`Its fixtures would replace the real body of \`${id}\`.`)
    if (renameArgs && !takesNames) leftovers.push(`The body of \`${id}\` still reads its arguments by their old names.`)

    const args = (takesNames && renameArgs) || {}
    const tool = renameInTool(overlayTool(original, takesFixtures ? { ...wording, fixtures } : wording), args)
    edits.push(toolEdit(project, id, tool))
    renamings.push({ id, oldName: definitionOf(id, original).name, newName: definitionOf(id, tool).name, args })
    const left = { fixtures: takesFixtures ? undefined : fixtures, renameArgs: takesNames ? undefined : renameArgs }
    rest = withOverlay(rest, id, renameInOverlay(left, args))
  }

  for (const [suite, cases] of Object.entries(project.suites)) {
    for (const [index, before] of cases.entries())
      edits.push({ kind: 'case', suite, index, before, after: renamings.reduce(renameInCase, before) })
  }
  const variants = mapValues(project.variants, (other, id) => {
    if (id !== name || !jsonEqual(other, variant)) return renamings.reduce(renameInVariant, other)
    return changesNothing(rest) ? null : rest
  })
  for (const [id, after] of Object.entries(variants)) edits.push(variantEdit(project, id, after))
  return { edits: edits.filter(({ before, after }) => toJson(before) !== toJson(after)), leftovers }
}

/** True where the project `now` reads as the project `then` would have, had it adopted the variant. */
export function isAdopted(then: Project, variant: Variant, now: Project): boolean {
  const { edits } = adopt({ ...then, suites: {}, variants: {} }, '', variant)
  const holds = (edit: Edit): boolean =>
    edit.kind === 'tool' ? jsonEqual(edit.after, own(now.tools, edit.id)) : variant.system === now.settings.system
  return edits.length > 0 && edits.every(holds)
}

function hasLiveBody({ code, http, mcp }: Tool): boolean {
  return (code ?? http ?? mcp) !== undefined
}

function renameInVariant(variant: Variant, { id, args }: Renaming): Variant {
  const overlay = own(variant.tools, id)
  return overlay ? withValueAt(variant, ['tools', id], renameInOverlay(overlay, args)) : variant
}
