import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { getDefaultEnvironment, StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js'
import type { FetchLike, Transport } from '@modelcontextprotocol/sdk/shared/transport.js'
import type { Tool as McpTool } from '@modelcontextprotocol/sdk/types.js'
import { fetch } from 'undici'
import { messageOf, UserError } from '#shared/errors'
import type { McpServer } from '#shared/format/settings'
import { mapValues } from '#shared/json'
import { LIMITS } from '#shared/limits'
import { version } from '../../package.json'
import { dispatcherFor } from '../workspace/network'
import type { Workspace } from '../workspace/workspace'

const CONNECT_TIMEOUT_MS = 60_000

/** Starts or reaches a server. The caller closes the client. */
export async function connectMcp(workspace: Workspace, server: McpServer, signal?: AbortSignal): Promise<Client> {
  workspace.requireTrust('connect to its MCP servers')
  const fill = (text: string): string => workspace.secrets.fill(text)
  let lastWords = ''
  let transport: Transport
  if (server.url === undefined) {
    const stdio = new StdioClientTransport({
      command: server.command!,
      args: server.args?.map(fill),
      env: { ...getDefaultEnvironment(), ...mapValues(server.env ?? {}, fill) },
      cwd: workspace.dir,
      stderr: 'pipe',
    })
    stdio.stderr?.on('data', (chunk: Buffer) => (lastWords = (lastWords + chunk.toString()).slice(-400)))
    transport = stdio
  } else {
    const url = new URL(server.url)
    const viaProxy = (target: string | URL, init?: object): unknown =>
      fetch(target, { ...init, dispatcher: dispatcherFor(url), redirect: 'error' })
    transport = new StreamableHTTPClientTransport(url, {
      requestInit: { headers: mapValues(server.headers ?? {}, fill) },
      fetch: viaProxy as FetchLike,
    })
  }
  const client = new Client({ name: 'callsheet', version })
  try {
    await client.connect(transport, { signal, timeout: CONNECT_TIMEOUT_MS })
    return client
  } catch (error) {
    await client.close()
    throw new UserError(
      workspace.secrets.mask(
        `Cannot connect to the MCP server ${server.url ?? server.command}: ${messageOf(error)}. ${lastWords}`.trim(),
      ),
    )
  }
}

/** All pages of a server's list. */
export async function listMcpTools(client: Client): Promise<McpTool[]> {
  const tools: McpTool[] = []
  const cursors = new Set<string | undefined>()
  for (let cursor: string | undefined; !cursors.has(cursor);) {
    cursors.add(cursor)
    const page = await client.listTools({ cursor })
    tools.push(...page.tools)
    if (Math.max(tools.length, cursors.size) > LIMITS.tools)
      throw new UserError(`The server lists more than the limit of ${LIMITS.tools} tools.`)
    cursor = page.nextCursor
  }
  return tools
}
