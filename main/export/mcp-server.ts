import { ProtocolError, ProtocolErrorCode, Server, type Tool } from '@modelcontextprotocol/server'
import { serveStdio } from '@modelcontextprotocol/server/stdio'
import type { Readable, Writable } from 'node:stream'
import { setImmediate } from 'node:timers/promises'
import type { ServeOptions } from '#shared/api/export'
import { mcpFieldsOf } from '#shared/format/effects'
import { BASE_VARIANT } from '#shared/format/variant'
import { asText, isObject, parseJson, type JsonObject } from '#shared/json'
import { instructionsFor, instructionsOf, withInstructions } from '#shared/runs/server-instructions'
import { version } from '../../package.json'
import { variantNamed } from '../runs/preflight'
import { admitCall, runCall } from '../tools/call'
import { admitIfOriginalDoes } from '../tools/lenient-calls'
import { intoSdk, LineTransport, outOfSdk } from '../tools/mcp-transports'
import type { Workspace } from '../workspace/workspace'
import { asInputSchema } from './definitions'
import { toolsToServe } from './selection'

interface McpService {
  /** Takes up the project as it is now. */
  reload(): Promise<void>
  /** Resolves once the calls under way are answered. */
  drain(): Promise<void>
  close(): Promise<void>
}

/** Serves a project's tools, through the same checks and bodies as a run, in the revision that the client speaks. */
export function serveMcp(workspace: Workspace, options: ServeOptions, input: Readable, output: Writable): McpService {
  let tools = toolsToServe(workspace, options)
  const bodies = workspace.bodies.session()
  let underWay: Promise<unknown> = Promise.resolve()
  let current: Server | undefined

  const createServer = (): Server => {
    const { project } = workspace
    const instructions = instructionsFor(
      instructionsOf(project, variantNamed(project, options.variant ?? BASE_VARIANT)),
      options.tools,
    )
    const server = new Server(
      { name: project.settings.name ?? 'callsheet', version },
      {
        capabilities: { tools: { listChanged: true } },
        instructions: instructions.length === 1 ? instructions[0]!.text : withInstructions(undefined, instructions),
      },
    )

    server.setRequestHandler('tools/list', () =>
      intoSdk({
        tools: tools.map(({ definition: { name, description, parameters }, tool }) => ({
          name,
          description,
          inputSchema: asInputSchema(parameters) as Tool['inputSchema'],
          ...mcpFieldsOf(tool),
        })),
      }),
    )

    server.setRequestHandler('tools/call', async ({ params }, { mcpReq: { id, signal } }) => {
      const args = outOfSdk(params.arguments ?? {}) as JsonObject
      const call = admitCall({ id: String(id), name: params.name, args }, 1, tools)
      const offered = tools.find((tool) => tool.id === call.tool)
      if (!offered) throw new ProtocolError(ProtocolErrorCode.InvalidParams, call.error!)
      const running = admitIfOriginalDoes(bodies, offered, call, signal).then(() =>
        call.error === undefined ? runCall(bodies, offered, call, signal) : undefined,
      )
      underWay = Promise.allSettled([underWay, running]).then(() => {})
      const { structured } = (await running) ?? {}
      // A client refuses a result without it, once the tool has an output schema. Fixtures may hold it as JSON text.
      const value = structured ?? (offered.tool.outputSchema && parseJson(asText(call.result ?? null)))
      return intoSdk({
        content: [{ type: 'text' as const, text: call.error ?? asText(call.result ?? null) }],
        isError: call.error !== undefined,
        ...(isObject(value) && { structuredContent: value }),
      })
    })
    return server
  }

  const served = serveStdio(() => (current = createServer()), { transport: new LineTransport(input, output) })
  return {
    async reload() {
      tools = toolsToServe(workspace, options)
      await current?.sendToolListChanged()
    },
    async drain() {
      // The SDK takes a few ticks to start a request, and a few to send its answer.
      await setImmediate()
      await underWay
      await setImmediate()
    },
    close: () => served.close(),
  }
}
