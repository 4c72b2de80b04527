// A linked MCP server's instructions are one more field. Its changes name the link's `from` in place of a tool.
import { linkEdit, settingsEdit, type Edit } from '../format/edits'
import { serverOf, type FieldChange } from '../format/link'
import type { Project } from '../format/project'
import { own, withValueAt } from '../json'

/** Undefined for a link to anything but a server of the project. `source` is what the server says now, if known. */
export function instructionsField(
  project: Project,
  linkId: string,
  source?: string,
): Required<FieldChange> | undefined {
  const { from, instructions: base = '' } = project.links![linkId]!
  const server = own(project.settings.mcpServers, serverOf(from) ?? '')
  return server && { tool: from, path: ['instructions'], base, source: source ?? base, here: server.instructions ?? '' }
}

/** Gives the project the server's instructions. */
export function takeInstructions(project: Project, { tool, source }: FieldChange): Edit {
  const path = ['mcpServers', serverOf(tool)!, 'instructions']
  return settingsEdit(project, withValueAt(project.settings, path, source || undefined))
}

/** Makes the server's instructions the base of later merges. */
export function recordInstructions(project: Project, { tool, source }: FieldChange): Edit {
  const [linkId, link] = Object.entries(project.links!).find(([, { from }]) => from === tool)!
  return linkEdit(project, linkId, withValueAt(link, ['instructions'], source || undefined))
}
