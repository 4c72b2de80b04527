import type { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { ErrorCode, McpError, type CallToolResult } from '@modelcontextprotocol/sdk/types.js'
import type { McpServer } from '#shared/format/settings'
import { own, type Json } from '#shared/json'
import type { Workspace } from '../workspace/workspace'
import { timeoutMessage, type BodyCall, type LiveBody, type Outcome } from './bodies'
import { connectMcp } from './mcp-client'

/** Runs `mcp` bodies, over one connection for each server. */
export class McpBody implements LiveBody {
  #workspace: Workspace
  /** By the server's settings, so that an edit connects afresh. */
  #clients = new Map<string, Promise<Client>>()

  constructor(workspace: Workspace) {
    this.#workspace = workspace
  }

  async call({ id, tool, args, timeoutMs, signal }: BodyCall): Promise<Outcome> {
    const { server: serverName, tool: name = id } = tool.mcp!
    const server = own(this.#workspace.project.settings.mcpServers, serverName)
    if (!server) return { error: `The project has no MCP server \`${serverName}\`.` }
    const client = await this.#connect(server, signal)
    try {
      // The SDK never removes its listener, so it gets a signal of its own.
      const options = { timeout: timeoutMs, signal: AbortSignal.any([signal]) }
      const reply = (await client.callTool({ name, arguments: args }, undefined, options)) as CallToolResult
      const text = reply.content.map((part) => (part.type === 'text' ? part.text : `[${part.type}]`)).join('\n')
      if (reply.isError) return { error: text || 'The tool failed without a message.' }
      return {
        result:
          (reply.structuredContent as Json | undefined) && reply.content.length === 0
            ? (reply.structuredContent as Json)
            : text,
      }
    } catch (error) {
      signal.throwIfAborted()
      if (error instanceof McpError && error.code === ErrorCode.RequestTimeout)
        return { error: timeoutMessage(timeoutMs) }
      throw error
    }
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.#clients.values()].map(async (client) => (await client).close()))
  }

  #connect(server: McpServer, signal: AbortSignal): Promise<Client> {
    const key = JSON.stringify(server)
    const forget = (): void => void this.#clients.delete(key)
    if (!this.#clients.has(key)) {
      const connecting = connectMcp(this.#workspace, server, signal)
      connecting.then((client) => (client.onclose = forget), forget)
      this.#clients.set(key, connecting)
    }
    return this.#clients.get(key)!
  }
}
