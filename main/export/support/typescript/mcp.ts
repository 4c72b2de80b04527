import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { getDefaultEnvironment, StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js'
import { ErrorCode, McpError, type CallToolResult } from '@modelcontextprotocol/sdk/types.js'
import { fillEnv, fillEnvIn, maskSecrets } from './env.js'
import { asText, fromText, isEqual } from './json.js'
import { DEFAULT_TIMEOUT_MS, timeoutError } from './timeout.js'

/** Values may hold `{{env.NAME}}`. */
export type McpServer =
  { command: string; args?: string[]; env?: Record<string, string> } | { url: string; headers?: Record<string, string> }

const clients = new Map<string, Promise<Client>>()

export async function callMcpTool(
  server: McpServer,
  name: string,
  args: object,
  timeoutMs = DEFAULT_TIMEOUT_MS,
): Promise<string> {
  const client = await clientOf(server)
  const call = client.callTool({ name, arguments: { ...args } }, undefined, { timeout: timeoutMs })
  const { content, structuredContent, isError } = (await call.catch((error) => {
    throw error instanceof McpError && error.code === ErrorCode.RequestTimeout ? timeoutError(timeoutMs) : error
  })) as CallToolResult
  const text = maskSecrets(content.map(textOf).join('\n'))
  if (isError) throw new Error(text || 'The tool failed without a message.')
  const isStructured = structuredContent && (content.length === 0 || isEqual(fromText(text), structuredContent))
  return isStructured ? maskSecrets(asText(structuredContent)) : text
}

function textOf(part: CallToolResult['content'][number]): string {
  switch (part.type) {
    case 'text':
      return part.text
    case 'resource':
      return 'text' in part.resource ? part.resource.text : `[resource ${part.resource.uri}]`
    case 'resource_link':
      return `[resource_link ${part.uri}]`
    default:
      return `[${part.type} ${part.mimeType}]`
  }
}

/** Connections stay open between calls, and keep the process alive until this closes them. */
export async function closeMcpServers(): Promise<void> {
  await Promise.allSettled([...clients.values()].map(async (client) => (await client).close()))
}

function clientOf(server: McpServer): Promise<Client> {
  const key = JSON.stringify(server)
  const forget = (): boolean => clients.delete(key)
  const client = clients.get(key) ?? connect(server, forget)
  clients.set(key, client)
  client.catch(forget)
  return client
}

async function connect(server: McpServer, onClose: () => void): Promise<Client> {
  const client = new Client({ name: 'langchain-tools', version: '1.0.0' })
  client.onclose = onClose
  await client.connect(
    'url' in server
      ? new StreamableHTTPClientTransport(new URL(server.url), {
          requestInit: { headers: fillEnvIn(server.headers), redirect: 'error' },
        })
      : new StdioClientTransport({
          command: server.command,
          args: server.args?.map(fillEnv),
          env: { ...getDefaultEnvironment(), ...fillEnvIn(server.env) },
        }),
  )
  return client
}
