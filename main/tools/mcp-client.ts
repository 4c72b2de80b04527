import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js'
import type { FetchLike, Transport } from '@modelcontextprotocol/sdk/shared/transport.js'
import type { Tool as McpTool } from '@modelcontextprotocol/sdk/types.js'
import { TransformStream } from 'node:stream/web'
import { fetch, Response } from 'undici'
import { z } from 'zod'
import { messageOf, UserError } from '#shared/errors'
import type { McpServer } from '#shared/format/settings'
import type { Definition } from '#shared/format/tool'
import { isObject, mapValues, type JsonObject } from '#shared/json'
import { LIMITS, megabytes } from '#shared/limits'
import { version } from '../../package.json'
import { dispatcherFor } from '../system/network'
import { PROXY_VARIABLES } from '../system/proxy'
import type { ProjectContext } from '../project/context'

const CONNECT_TIMEOUT_MS = 60_000
/** A result may come twice in one message, as text and as structured content. */
const MOST_MESSAGE_BYTES = 2 * LIMITS.resultBytes

/** Starts or reaches a server. The caller closes the client. */
export async function connectMcp(context: ProjectContext, server: McpServer, signal?: AbortSignal): Promise<Client> {
  context.requireTrust('connect to its MCP servers')
  let lastWords = ''
  const transport = server.url === undefined ? overStdio(context, server) : overHttp(context, server)
  if (transport instanceof StdioClientTransport)
    transport.stderr?.on(
      'data',
      (chunk: Buffer) => (lastWords = context.secrets.mask(lastWords + chunk.toString()).slice(-400)),
    )
  const client = new Client({ name: 'callsheet', version })
  try {
    await client.connect(transport, { signal, timeout: CONNECT_TIMEOUT_MS })
    return client
  } catch (error) {
    await client.close()
    throw new UserError(
      context.secrets.mask(
        `Cannot connect to the MCP server ${server.url ?? server.command}: ${reasonOf(error)}. ${lastWords}`.trim(),
      ),
    )
  }
}

/** A server gets the variables that it names, and no other secret. */
function overStdio({ dir, secrets }: ProjectContext, { command, args, env = {} }: McpServer): Transport {
  const proxySettings = Object.entries(process.env).filter(([name]) => PROXY_VARIABLES.test(name))
  return new StdioClientTransport({
    command: command!,
    args: args?.map((text) => secrets.fill(text)),
    env: {
      ...(Object.fromEntries(proxySettings) as Record<string, string>),
      ...mapValues(env, (text) => secrets.fill(text)),
    },
    cwd: dir,
    stderr: 'pipe',
    maxBufferSize: MOST_MESSAGE_BYTES,
  })
}

function overHttp({ secrets }: ProjectContext, { url, headers = {} }: McpServer): Transport {
  const address = new URL(secrets.fill(url!))
  const bounded = async (target: string | URL, init?: { method?: string }): Promise<unknown> => {
    // A redirect could carry the headers to another host.
    const response = await fetch(target, { ...init, dispatcher: dispatcherFor(address), redirect: 'error' })
    // The stream of a GET stays open for the whole session, and has no size.
    if (init?.method !== 'POST' || !response.body) return response
    return new Response(response.body.pipeThrough(limitedTo(MOST_MESSAGE_BYTES)), response)
  }
  return new StreamableHTTPClientTransport(address, {
    requestInit: { headers: mapValues(headers, (text) => secrets.fill(text)) },
    fetch: bounded as FetchLike,
  })
}

function limitedTo(maxBytes: number): TransformStream<Uint8Array, Uint8Array> {
  let size = 0
  return new TransformStream({
    transform(chunk, controller) {
      size += chunk.length
      if (size > maxBytes) throw new Error(`The reply is larger than the limit of ${megabytes(LIMITS.resultBytes)}`)
      controller.enqueue(chunk)
    },
  })
}

/** `fetch` keeps the reason for a failure in its cause. */
export function reasonOf(error: unknown): string {
  return messageOf(error instanceof TypeError ? (error.cause ?? error) : error)
}

/** Connects only to read the server's tools. */
export async function definitionsOfServer(context: ProjectContext, server: McpServer): Promise<Definition[]> {
  const client = await connectMcp(context, server)
  try {
    return (await listMcpTools(client)).map(({ name, description = '', inputSchema }) => ({
      name,
      description,
      parameters: inputSchema as JsonObject,
    }))
  } catch (error) {
    throw new UserError(context.secrets.mask(`The MCP server did not list its tools: ${reasonOf(error)}`))
  } finally {
    await client.close()
  }
}

// The SDK's own schema reorders a definition's keys, and refuses the whole list for one bad tool.
const pageSchema = z.object({ tools: z.array(z.custom<McpTool>(isObject)), nextCursor: z.string().optional() })

/** All pages of a server's list. */
export async function listMcpTools(client: Client): Promise<McpTool[]> {
  const tools: McpTool[] = []
  const cursors = new Set<string | undefined>()
  for (let cursor: string | undefined; !cursors.has(cursor);) {
    cursors.add(cursor)
    const page = await client.request({ method: 'tools/list', params: { cursor } }, pageSchema)
    tools.push(...page.tools)
    if (Math.max(tools.length, cursors.size) > LIMITS.tools)
      throw new UserError(`The server lists more than the limit of ${LIMITS.tools} tools.`)
    cursor = page.nextCursor
  }
  return tools
}
