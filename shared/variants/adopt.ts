import { UserError } from '../errors'
import { settingsEdit, toolEdit, variantEdit, type Edit } from '../format/edits'
import type { Project } from '../format/project'
import type { Settings } from '../format/settings'
import { definitionOf, type Tool } from '../format/tool'
import type { Variant } from '../format/variant'
import { jsonEqual, own, withValueAt } from '../json'
import { toJson } from '../json-text'
import { overlayTool } from '../runs/applied-variant'
import { changesNothing, withOverlay } from './overlay'
import { detectChanges, detectMoves } from '../refactor/detect'
import { mergeValues } from '../refactor/merge'
import { moveInSchema, renamesOnly, topLevelMoves } from '../refactor/parameters'
import {
  canRenameArguments,
  followInBody,
  followInVariant,
  referenceEdits,
  type ToolChange,
} from '../refactor/references'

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
  const changes: ToolChange[] = []
  const leftovers: string[] = []
  let rest: Variant = variant.routing ? { routing: variant.routing } : {}
  if (variant.routing) leftovers.push('Picking a category first is a design for your agent, not part of a tool.')
  edits.push(settingsEdit(project, withPrompts(project.settings, name, variant)))

  for (const [id, { renameArgs, fixtures, ...wording }] of Object.entries(variant.tools ?? {})) {
    const original = own(project.tools, id)
    if (!original) throw new UserError(`\`${name}\` rewords the tool \`${id}\`, which no longer exists.`)
    const takesFixtures = !hasLiveBody(original)
    const takesNames = canRenameArguments(original)
    if (fixtures && !takesFixtures) leftovers.push(`Its fixtures would replace the real body of \`${id}\`.`)
    if (renameArgs && !takesNames) leftovers.push(`The body of \`${id}\` still reads its arguments by their old names.`)

    const renames = topLevelMoves(takesNames ? renameArgs : {})
    const worded = overlayTool(original, { ...wording, renameArgs, fixtures: takesFixtures ? fixtures : undefined })
    const moves = [...renames, ...detectMoves(original.parameters, worded.parameters)]
    const parameters = worded.parameters && moveInSchema(worded.parameters, renames)
    edits.push(toolEdit(project, id, { ...followInBody(worded, moves), ...(parameters && { parameters }) }))
    changes.push({ id, newId: id, newName: definitionOf(id, worded).name, moves })
    const left = { fixtures: takesFixtures ? undefined : fixtures, renameArgs: takesNames ? undefined : renameArgs }
    rest = withOverlay(rest, id, followInBody(left, moves))
  }

  const isSpent = jsonEqual(own(project.variants, name), variant)
  edits.push(
    ...referenceEdits(project, changes).filter((edit) => !(isSpent && edit.kind === 'variant' && edit.id === name)),
  )
  if (isSpent) edits.push(variantEdit(project, name, changesNothing(rest) ? null : rest))
  return { edits: edits.filter(({ before, after }) => toJson(before) !== toJson(after)), leftovers }
}

/**
 * Adopts a wording that was measured on the project as it was `then`. It first follows what was renamed since.
 * `replaced` names the texts edited since, which adopting would overwrite.
 */
export function adoptMeasured(
  then: Project,
  now: Project,
  name: string,
  measured: Variant,
): Adoption & { replaced: string[] } {
  const changes = changesSince(then, now)
  const adoption = adopt(now, name, followSince(then, now, measured))
  const replaced = adoption.edits.flatMap((edit) => {
    if (edit.kind === 'settings') return promptsEditedSince(then.settings, now.settings, measured)
    if (edit.kind !== 'tool') return []
    const { id = edit.id, moves = [] } = changes.find(({ newId }) => newId === edit.id) ?? {}
    const old = own(then.tools, id) ?? {}
    const base = { ...old, parameters: old.parameters && moveInSchema(old.parameters, renamesOnly(moves)) }
    const { value: withNewer } = mergeValues<Tool>(base, edit.after!, edit.before!, 'theirs')
    const fields = (['name', 'description', 'parameters', 'fixtures'] as const).filter(
      (field) => !jsonEqual(withNewer[field], edit.after![field]),
    )
    return fields.map((field) => `the ${field} of \`${edit.id}\``)
  })
  return { ...adoption, replaced }
}

function changesSince(then: Project, now: Project): ToolChange[] {
  return detectChanges(then, now).filter(({ newId }) => newId !== null)
}

/** A wording that was measured `then`, under the names that its tools and parameters have `now`. */
export function followSince(then: Project, now: Project, measured: Variant): Variant {
  return followInVariant(measured, changesSince(then, now), then.tools)
}

/** True where the project `now` reads as the project `then` would have, had it adopted the variant. */
export function isAdopted(then: Project, variant: Variant, now: Project): boolean {
  const { edits } = adopt({ ...then, suites: {}, variants: {} }, '', variant)
  const holds = (edit: Edit): boolean =>
    edit.kind === 'tool'
      ? jsonEqual(edit.after, own(now.tools, edit.id))
      : promptsEditedSince(edit.after as Settings, now.settings, variant).length === 0
  return edits.length > 0 && edits.every(holds)
}

/** The settings with the variant's system prompt and servers' instructions. */
function withPrompts(settings: Settings, name: string, { system, instructions = {} }: Variant): Settings {
  const start = system === undefined ? settings : { ...settings, system }
  return Object.entries(instructions).reduce((adopted, [server, text]) => {
    if (!own(settings.mcpServers, server))
      throw new UserError(`\`${name}\` rewords the instructions of \`${server}\`, which no longer exists.`)
    return withValueAt(adopted, ['mcpServers', server, 'instructions'], text || undefined)
  }, start)
}

/** Of the texts in the settings that the variant rewords, those that differ between the two. */
function promptsEditedSince(then: Settings, now: Settings, { system, instructions = {} }: Variant): string[] {
  const servers = Object.keys(instructions).filter(
    (server) => own(then.mcpServers, server)?.instructions !== own(now.mcpServers, server)?.instructions,
  )
  return [
    ...(system !== undefined && then.system !== now.system ? ['the system prompt'] : []),
    ...servers.map((server) => `the instructions of \`${server}\``),
  ]
}

function hasLiveBody({ code, http, mcp }: Tool): boolean {
  return (code ?? http ?? mcp) !== undefined
}
