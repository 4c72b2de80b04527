import { Server } from '@modelcontextprotocol/sdk/server/index.js'
import {
  CallToolRequestSchema,
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
  type Tool,
} from '@modelcontextprotocol/sdk/types.js'
import { setImmediate } from 'node:timers/promises'
import type { ServeOptions } from '#shared/api/export'
import { asText, type JsonObject } from '#shared/json'
import { version } from '../../package.json'
import { admitCall, runCall } from '../tools/call'
import type { Workspace } from '../workspace/workspace'
import { asInputSchema } from './definitions'
import { toolsToServe } from './selection'

interface McpService {
  server: Server
  /** Takes up the project as it is now. */
  reload(): Promise<void>
  /** Resolves once the calls under way are answered. */
  drain(): Promise<void>
}

/** Serves a project's tools, through the same checks and bodies as a run. */
export function createMcpServer(workspace: Workspace, options: ServeOptions): McpService {
  let tools = toolsToServe(workspace, options)
  const bodies = workspace.bodies.session()
  let underWay: Promise<unknown> = Promise.resolve()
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
    if (call.error === undefined) {
      const running = runCall(bodies, offered, call, signal)
      underWay = Promise.allSettled([underWay, running]).then(() => {})
      await running
    }
    return {
      content: [{ type: 'text', text: call.error ?? asText(call.result ?? null) }],
      isError: call.error !== undefined,
    }
  })

  return {
    server,
    async reload() {
      tools = toolsToServe(workspace, options)
      await server.sendToolListChanged()
    },
    async drain() {
      // The SDK takes a few ticks to start a request, and a few to send its answer.
      await setImmediate()
      await underWay
      await setImmediate()
    },
  }
}
