import type { JsonObject } from '#shared/json'
import { fromJson, toJson } from '#shared/json-text'
import { entryOf } from '#shared/maps'

/** A `McpServer` or a `Server` of the MCP SDK, of any version. */
export interface McpServerLike {
  connect(transport: object): Promise<void>
  server?: McpServerLike
  _registeredTools?: Record<string, { inputSchema?: unknown }>
}

interface Message {
  id?: number
  method?: string
  result?: JsonObject
  error?: { message: string }
}

export interface McpConnection {
  tools: JsonObject[]
  instructions: string | undefined
  request(method: string, params: JsonObject): Promise<JsonObject>
}

const connections = new WeakMap<McpServerLike, Promise<McpConnection>>()

export function isMcpServer(value: unknown): value is McpServerLike {
  const { connect, server = value } = (value ?? {}) as Partial<McpServerLike>
  return (
    typeof connect === 'function' && typeof (server as Record<string, unknown> | null)?.setRequestHandler === 'function'
  )
}

/** Talks to a server in memory, as a client would over stdio. */
export function connectInMemory(server: McpServerLike): Promise<McpConnection> {
  return entryOf(connections, server.server ?? server, () => connect(server))
}

async function connect(server: McpServerLike): Promise<McpConnection> {
  const waiting = new Map<number | undefined, (reply: Message) => void>()
  let lastId = 0
  const transport = {
    isInMemory: true,
    onmessage: (_message: object): void => {},
    start: async (): Promise<void> => {},
    close: async (): Promise<void> => {},
    async send(message: Message): Promise<void> {
      const { id, method } = message
      if (!method) waiting.get(id)?.(fromJson(toJson(message)) as Message)
      else if (id !== undefined)
        transport.onmessage({ jsonrpc: '2.0', id, error: { code: -32601, message: `This client has no ${method}.` } })
    },
  }
  const request = async (method: string, params: JsonObject): Promise<JsonObject> => {
    const id = ++lastId
    const { result, error } = await new Promise<Message>((resolve) => {
      waiting.set(id, resolve)
      transport.onmessage({ jsonrpc: '2.0', id, method, params })
    })
    waiting.delete(id)
    if (error) throw new Error(error.message)
    return result!
  }
  await server.connect(transport)
  const { instructions, capabilities } = await request('initialize', {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo: { name: 'callsheet', version: '1' },
  })
  transport.onmessage({ jsonrpc: '2.0', method: 'notifications/initialized' })
  const tools: JsonObject[] = []
  for (let params: JsonObject | undefined = (capabilities as JsonObject).tools ? {} : undefined; params;) {
    const page: JsonObject = await request('tools/list', params)
    tools.push(...(page.tools as JsonObject[]))
    params = page.nextCursor ? { cursor: page.nextCursor } : undefined
  }
  return { tools, instructions: instructions as string | undefined, request }
}
