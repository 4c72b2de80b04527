import { UserError } from '#shared/errors'
import { connectionOf, type McpServer } from '#shared/format/settings'
import type { Found } from '#shared/import/found'
import { toToolName } from '#shared/import/names'
import { jsonEqual, type Json } from '#shared/json'
import { uniqueName } from '#shared/names'
import { readServer, type ServerOffer } from '../tools/mcp-client'
import type { Workspace } from '../workspace/workspace'
import { Collector } from './collector'
import { addDefinition } from './definitions'

/** A live server's tools, each with a body that calls it there. A new server goes by `name`, or else by its own. */
export async function readMcpServer(
  workspace: Workspace,
  settings: McpServer,
  signal: AbortSignal,
  name?: string,
): Promise<Found> {
  if (/\.(json|ya?ml|csv)$/i.test(settings.url ?? ''))
    throw new UserError('A URL is taken for an MCP server, and this one names a file. Download it, and import that.')
  const offer = await readServer(workspace, settings, signal)
  const known = workspace.project.settings.mcpServers ?? {}
  const server =
    Object.keys(known).find((other) => jsonEqual(connectionOf(known[other]!), connectionOf(settings))) ??
    uniqueName(name ?? toToolName(offer.name?.split('/').at(-1) || 'server'), Object.keys(known))
  return foundInOffer(offer, server, settings)
}

export function foundInOffer({ tools, instructions }: ServerOffer, server: string, settings: McpServer): Found {
  const collector = new Collector()
  for (const [index, tool] of tools.entries())
    collector.attempt(`tool ${index + 1}`, () =>
      addDefinition(collector, tool as Json, { mcp: { server, tool: tool.name } }),
    )
  const current = { ...connectionOf(settings), ...(instructions && { instructions }) }
  return { ...collector.finish('mcp-server'), server: { name: server, settings: current } }
}
