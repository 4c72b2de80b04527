import { EXPORT_SWITCHES, type ExportOptions, type ExportSwitch, type ServeOptions } from '#shared/api/export'
import { UserError } from '#shared/errors'
import { toolNamed, type Project } from '#shared/format/project'
import { sharedNames } from '#shared/format/references'
import { BUILT_IN_MODELS, defaultsOf, modelSettingsOf, type ModelSettings } from '#shared/format/settings'
import { BASE_VARIANT } from '#shared/format/variant'
import { applyVariant, type OfferedTool } from '#shared/runs/applied-variant'
import { listNames } from '#shared/text'
import { refuseBrokenSchema } from '../project/broken-schema'
import { variantNamed } from '../runs/preflight'
import type { Selection } from './types'

/** Applies the variant and picks the tools. Refuses what could not work once exported. */
export function select({ dir, project }: { dir: string; project: Project }, options: ExportOptions): Selection {
  for (const [name, formats] of Object.entries<string[]>(EXPORT_SWITCHES)) {
    if (options[name as ExportSwitch] && !formats.includes(options.format)) {
      const flag = name.replace(/[A-Z]/, '-$&').toLowerCase()
      throw new UserError(`--${flag} is for ${listNames(formats)}, not for \`${options.format}\`.`)
    }
  }
  const { variant = BASE_VARIANT } = options
  const applied = applyVariant(project, variant, variantNamed(project, variant))
  for (const id of options.tools ?? []) toolNamed(project, id)
  const tools = applied.tools.filter(({ id }) => options.tools?.includes(id) ?? true)
  if (tools.length === 0) throw new UserError('The project has no tools.')
  for (const tool of tools) refuseBrokenSchema(tool, variant)
  return { dir, project, applied, tools, options }
}

/** A sentence, where two of the tools have one name. */
export function nameClash({ applied, tools }: Selection): string | undefined {
  const shared = sharedNames(
    tools.map(({ id }) => id),
    (id) => applied.toolsById.get(id)!.definition.name,
  )
  return shared.length > 0
    ? `More than one tool is named ${listNames(shared)}, and a model can be offered only one of each.`
    : undefined
}

export function toolsToServe(source: { dir: string; project: Project }, options: ServeOptions): OfferedTool[] {
  const selection = select(source, { ...options, format: 'mcp' })
  const clash = nameClash(selection)
  if (clash) throw new UserError(`${clash} Choose among them with --tool, or with “This tool” in the window.`)
  return selection.tools
}

/** The agent's model, or undefined where that is a stand-in, which exists only in Callsheet. */
export function agentModel({ project: { settings }, options }: Selection): ModelSettings | undefined {
  const id = options.model ?? defaultsOf(settings).model
  return BUILT_IN_MODELS.includes(id) ? undefined : modelSettingsOf(settings, id)
}

export function agentNotes(selection: Selection): string[] {
  return [
    !agentModel(selection) &&
      'The model is a stand-in, which cannot be exported. Pass the agent a model, or export with a real one.',
    selection.applied.routing && 'The agent offers all tools at once: routing by category is not exported.',
  ].filter((note) => typeof note === 'string')
}

/** From the names that the model sees to those that the body knows, where a variant renames any. */
export function bodyNames({ renameArgs = {} }: OfferedTool): Record<string, string> | undefined {
  const entries = Object.entries(renameArgs).map(([original, shown]) => [shown, original])
  return entries.length > 0 ? Object.fromEntries(entries) : undefined
}
