import type { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { ErrorCode, McpError, type CallToolResult } from '@modelcontextprotocol/sdk/types.js'
import { once } from 'node:events'
import { secretsNamedIn } from '#shared/format/secret-names'
import type { McpServer } from '#shared/format/settings'
import type { Tool } from '#shared/format/tool'
import { jsonEqual, own, parseJson, valueAt, type Json } from '#shared/json'
import { toJson } from '#shared/json-text'
import type { ProjectContext } from '../project/context'
import { timeoutMessage, type BodyCall, type LiveBody, type Outcome } from './bodies'
import { connectMcp, listMcpTools, reasonOf } from './mcp-client'

interface Connection {
  client: Promise<Client>
  /** The settings and secrets that it was made with, so that an edit connects afresh. */
  madeWith: string
  abort: AbortController
  tools?: ReturnType<typeof listMcpTools>
}

/** Runs `mcp` bodies, over one connection for each server. */
export class McpBody implements LiveBody {
  #context: ProjectContext
  #connections = new Map<string, Connection>()

  constructor(context: ProjectContext) {
    this.#context = context
  }

  async call({ id, tool, args, timeoutMs, signal, startClock }: BodyCall): Promise<Outcome> {
    const { server: serverName, tool: name = id } = tool.mcp!
    const server = own(this.#context.project.settings.mcpServers, serverName)
    if (!server) return { error: `The project has no MCP server \`${serverName}\`.` }
    const connection = this.#connect(serverName, server)
    // The SDK never removes its listener from a signal, so the call has one of its own.
    const stop = new AbortController()
    const abort = (): void => stop.abort()
    signal.addEventListener('abort', abort)
    try {
      const client = await Promise.race([connection.client, once(stop.signal, 'abort').then(() => undefined)])
      signal.throwIfAborted()
      startClock()
      const options = { timeout: timeoutMs, signal: stop.signal }
      return outcomeOf((await client!.callTool({ name, arguments: args }, undefined, options)) as CallToolResult)
    } catch (error) {
      signal.throwIfAborted()
      if (error instanceof McpError)
        return { error: error.code === ErrorCode.RequestTimeout ? timeoutMessage(timeoutMs) : error.message }
      // The fault lies below the protocol, as when a restarted server has forgotten the session.
      void this.#disconnect(serverName, connection)
      return { error: reasonOf(error) }
    } finally {
      signal.removeEventListener('abort', abort)
    }
  }

  async isReadOnly(id: string, { mcp }: Tool): Promise<boolean> {
    const { server, tool: name = id } = mcp!
    const connection = this.#connect(server, own(this.#context.project.settings.mcpServers, server)!)
    const tools = await (connection.tools ??= connection.client.then(listMcpTools))
    return (
      valueAt(
        tools.find((tool) => tool.name === name),
        ['annotations', 'readOnlyHint'],
      ) === true
    )
  }

  async close(): Promise<void> {
    await Promise.all([...this.#connections].map(([name, connection]) => this.#disconnect(name, connection)))
  }

  #connect(name: string, server: McpServer): Connection {
    const secrets = secretsNamedIn(server).map((variable) => this.#context.secrets.get(variable))
    const madeWith = toJson([server, secrets])
    const known = this.#connections.get(name)
    if (known?.madeWith === madeWith) return known
    if (known) void this.#disconnect(name, known)
    const abort = new AbortController()
    const connection = { client: connectMcp(this.#context, server, abort.signal), madeWith, abort }
    const forget = (): void => this.#forget(name, connection)
    connection.client.then((client) => (client.onclose = forget), forget)
    this.#connections.set(name, connection)
    return connection
  }

  #forget(name: string, connection: Connection): void {
    if (this.#connections.get(name) === connection) this.#connections.delete(name)
  }

  async #disconnect(name: string, connection: Connection): Promise<void> {
    this.#forget(name, connection)
    connection.abort.abort()
    await connection.client.then((client) => client.close()).catch(() => {})
  }
}

/** The model gets the text, as from any MCP client. Where that only spells out the structured content, matchers get the value. */
function outcomeOf({ content, structuredContent, isError }: CallToolResult): Outcome {
  const text = content.map(textOfPart).join('\n')
  if (isError) return { error: text || 'The tool failed without a message.' }
  const isStructured = structuredContent && (content.length === 0 || jsonEqual(parseJson(text), structuredContent))
  return { result: isStructured ? (structuredContent as Json) : text }
}

function textOfPart(part: CallToolResult['content'][number]): string {
  if (part.type === 'text') return part.text
  if (part.type === 'resource') return 'text' in part.resource ? part.resource.text : `[resource ${part.resource.uri}]`
  return `[${part.type} ${part.type === 'resource_link' ? part.uri : part.mimeType}]`
}
