import { Server } from '@modelcontextprotocol/sdk/server/index.js'
import {
  CallToolRequestSchema,
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
  type Tool,
} from '@modelcontextprotocol/sdk/types.js'
import { UserError } from '#shared/errors'
import { asText, type JsonObject } from '#shared/json'
import { version } from '../../../package.json'
import { admitCall, runCall } from '../../tools/call'
import type { Workspace } from '../../workspace/workspace'
import { asInputSchema } from './definitions'
import { nameClash, select } from './selection'
import type { Selection } from './types'

export interface ServeOptions {
  variant?: string
  tools?: string[]
}

/** Serves a project's tools, through the same checks and bodies as a run. `reload` takes up the project as it is now. */
export function createMcpServer(
  workspace: Workspace,
  options: ServeOptions,
): { server: Server; reload(): Promise<void> } {
  const load = (): Selection => {
    const selection = select(workspace, { ...options, format: 'mcp' })
    const clash = nameClash(selection)
    if (clash) throw new UserError(`${clash} Choose among them with --tool.`)
    return selection
  }
  let { tools } = load()
  const server = new Server(
    { name: workspace.project.settings.name ?? 'callsheet', version },
    { capabilities: { tools: { listChanged: true } } },
  )

  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: tools.map(({ definition: { name, description, parameters } }) => ({
      name,
      description,
      inputSchema: asInputSchema(parameters) as Tool['inputSchema'],
    })),
  }))

  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal, requestId }) => {
    const call = admitCall(
      { id: String(requestId), name: params.name, args: (params.arguments ?? {}) as JsonObject },
      1,
      tools,
    )
    const offered = tools.find(({ id }) => id === call.tool)
    if (!offered) throw new McpError(ErrorCode.InvalidParams, call.error!)
    if (call.error === undefined) await runCall(workspace.bodies, offered, call, signal)
    return {
      content: [{ type: 'text', text: call.error ?? asText(call.result ?? null) }],
      isError: call.error !== undefined,
    }
  })

  return {
    server,
    async reload() {
      tools = load().tools
      await server.sendToolListChanged()
    },
  }
}
