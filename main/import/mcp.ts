import { UserError } from '#shared/errors'
import type { McpServer } from '#shared/format/settings'
import type { Found } from '#shared/import/found'
import { toToolName } from '#shared/import/names'
import { jsonEqual, type Json } from '#shared/json'
import { uniqueName } from '#shared/names'
import { connectMcp, listMcpTools, reasonOf } from '../tools/mcp-client'
import type { Workspace } from '../workspace/workspace'
import { Collector } from './collector'
import { addDefinition } from './definitions'

/** A live server's tools, each with a body that calls it there. */
export async function readMcpServer(workspace: Workspace, settings: McpServer, signal: AbortSignal): Promise<Found> {
  if (/\.(json|ya?ml|csv)$/i.test(settings.url ?? ''))
    throw new UserError('A URL is taken for an MCP server, and this one names a file. Download it, and import that.')
  const client = await connectMcp(workspace, settings, signal)
  const stop = (): void => void client.close()
  signal.addEventListener('abort', stop)
  try {
    const listed = await listMcpTools(client).catch((error: unknown) => {
      throw new UserError(workspace.secrets.mask(`The MCP server did not list its tools: ${reasonOf(error)}`))
    })
    const known = Object.entries(workspace.project.settings.mcpServers ?? {})
    const ownName = toToolName(client.getServerVersion()?.name.split('/').at(-1) || 'server')
    const server =
      known.find(([, other]) => jsonEqual(other, settings))?.[0] ??
      uniqueName(
        ownName,
        known.map(([name]) => name),
      )
    const collector = new Collector()
    for (const [index, tool] of listed.entries())
      collector.attempt(`tool ${index + 1}`, () =>
        addDefinition(collector, tool as Json, { mcp: { server, tool: tool.name } }),
      )
    return { ...collector.finish('mcp-server'), server: { name: server, settings } }
  } finally {
    signal.removeEventListener('abort', stop)
    await client.close()
  }
}
