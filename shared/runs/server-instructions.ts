import { serverOf, linkOf } from '../format/link'
import type { Project } from '../format/project'
import type { Variant } from '../format/variant'
import { own } from '../json'

/** What an MCP server tells a model about the use of its tools. */
export interface ServerInstructions {
  server: string
  text: string
  /** The IDs of the server's tools. */
  tools: string[]
}

export function instructionsOf(
  project: Pick<Project, 'settings' | 'tools' | 'links'>,
  variant: Variant = {},
): ServerInstructions[] {
  // A linked tool stays its server's when fixtures take the place of its body.
  const serverOfTool = (id: string): string | undefined => {
    const linked = linkOf(project, id)
    return project.tools[id]!.mcp?.server ?? (linked && (serverOf(linked.link.from) ?? linked.linkId))
  }
  // A server that runs from its module goes by the name of its link.
  const modules = Object.entries(project.links ?? {}).filter(([, { from }]) => !serverOf(from))
  return [...Object.entries(project.settings.mcpServers ?? {}), ...modules].flatMap(([server, { instructions }]) => {
    const text = own(variant.instructions, server) ?? instructions
    return text ? { server, text, tools: Object.keys(project.tools).filter((id) => serverOfTool(id) === server) } : []
  })
}

/** Those of the servers that one of these tools comes from. With no list, all tools are offered. */
export function instructionsFor(all: ServerInstructions[], offered?: string[]): ServerInstructions[] {
  return all.filter(({ tools }) => tools.some((id) => offered?.includes(id) ?? true))
}

/** As MCP clients send them: after the system prompt, each under its server's name. */
export function withInstructions(system: string | undefined, instructions: ServerInstructions[]): string | undefined {
  if (instructions.length === 0) return system
  const sections = instructions.map(({ server, text }) => `## ${server}\n\n${text}`)
  return [...(system ? [system] : []), '# MCP Server Instructions', ...sections].join('\n\n')
}
