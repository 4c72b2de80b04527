import { ProtocolError, SdkError, SdkErrorCode, type Client, type Tool as McpTool } from '@modelcontextprotocol/client'
import { once } from 'node:events'
import { UserError } from '#shared/errors'
import { secretsNamedIn } from '#shared/format/secret-names'
import { connectionOf, type McpServer } from '#shared/format/settings'
import type { Tool } from '#shared/format/tool'
import { own } from '#shared/json'
import { toJson } from '#shared/json-text'
import type { ProjectContext } from '../project/context'
import { timeoutMessage, type BodyCall, type LiveBody, type Outcome } from './bodies'
import { connectMcp, offerOf, reasonOf, type ServerOffer } from './mcp-client'
import { isSessionExpired, mcpOutcome } from './mcp-result'

/** A server that forgets this many sessions in a row during one call keeps none. */
const MOST_SESSIONS = 3

interface Connection {
  opened: Promise<{ client: Client; tools: McpTool[] }>
  /** The settings and secrets that it was made with, so that an edit connects afresh. */
  madeWith: string
  abort: AbortController
  callsUnderWay: number
}

/** Runs `mcp` bodies, over one connection for each server. */
export class McpBody implements LiveBody {
  #context: ProjectContext
  /** The connection that each server's next call takes. */
  #current = new Map<string, Connection>()
  #open = new Set<Connection>()

  constructor(context: ProjectContext) {
    this.#context = context
  }

  async call(call: BodyCall, sessions = 1): Promise<Outcome> {
    const { id, tool, args, timeoutMs, signal, startClock } = call
    const { server, tool: name = id } = tool.mcp!
    const connection = this.#connect(server)
    let sessionId: string | undefined
    connection.callsUnderWay++
    try {
      const { client, tools } = await untilAborted(connection.opened, signal)
      sessionId = client.transport?.sessionId
      // The SDK reads from the definition which arguments go into headers. The result is the case's to judge.
      const listed = tools.find((other) => other.name === name)
      const toolDefinition = listed && { ...listed, outputSchema: undefined }
      startClock()
      return mcpOutcome(
        await client.callTool({ name, arguments: args }, { timeout: timeoutMs, signal, toolDefinition }),
      )
    } catch (error) {
      signal.throwIfAborted()
      if (error instanceof ProtocolError) return { error: `MCP error ${error.code}: ${error.message}` }
      if (error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout)
        return { error: timeoutMessage(timeoutMs) }
      this.#retire(server, connection)
      // After any other fault the tool may have run, so the call is not sent again.
      if (isSessionExpired(error, sessionId) && sessions < MOST_SESSIONS) return this.call(call, sessions + 1)
      return { error: reasonOf(error) }
    } finally {
      connection.callsUnderWay--
      this.#closeIfDone(server, connection)
    }
  }

  async isReadOnly(id: string, { mcp }: Tool): Promise<boolean> {
    const { server, tool: name = id } = mcp!
    const { tools } = await this.#connect(server).opened
    return tools.find((tool) => tool.name === name)?.annotations?.readOnlyHint === true
  }

  /** Connects afresh, since the server's code may have changed. Later calls take this connection. */
  async read(name: string, signal: AbortSignal): Promise<ServerOffer> {
    const old = this.#current.get(name)
    this.#current.delete(name)
    if (old) this.#closeIfDone(name, old)
    const { client } = await untilAborted(this.#connect(name).opened, signal)
    return offerOf(this.#context, client, signal)
  }

  async close(): Promise<void> {
    this.#current.clear()
    await Promise.all(Array.from(this.#open, (connection) => this.#disconnect(connection)))
  }

  #connect(name: string): Connection {
    const { project, secrets } = this.#context
    const settings = own(project.settings.mcpServers, name)
    if (!settings) throw new UserError(`The project has no MCP server \`${name}\`.`)
    const server = connectionOf(settings)
    const madeWith = toJson([server, secretsNamedIn(server).map((variable) => secrets.get(variable))])
    const known = this.#current.get(name)
    if (known?.madeWith === madeWith) return known
    const abort = new AbortController()
    const connection = { opened: this.#reach(server, abort.signal), madeWith, abort, callsUnderWay: 0 }
    const forget = (): void => {
      this.#retire(name, connection)
      this.#open.delete(connection)
    }
    connection.opened.then(({ client }) => (client.transport ? (client.onclose = forget) : forget()), forget)
    this.#current.set(name, connection)
    this.#open.add(connection)
    if (known) this.#closeIfDone(name, known)
    return connection
  }

  async #reach(server: McpServer, signal: AbortSignal): Connection['opened'] {
    const client = await connectMcp(this.#context, server, signal)
    // A server that lists nothing may still take calls.
    const offer = await offerOf(this.#context, client, signal).catch(() => undefined)
    return { client, tools: offer?.tools ?? [] }
  }

  #retire(name: string, connection: Connection): void {
    if (this.#current.get(name) === connection) this.#current.delete(name)
  }

  /** Closing earlier would cut off calls that the server may be carrying out. */
  #closeIfDone(name: string, connection: Connection): void {
    if (connection.callsUnderWay === 0 && this.#current.get(name) !== connection) void this.#disconnect(connection)
  }

  async #disconnect(connection: Connection): Promise<void> {
    connection.abort.abort()
    await connection.opened.then(({ client }) => client.close()).catch(() => {})
    this.#open.delete(connection)
  }
}

async function untilAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  signal.throwIfAborted()
  const done = new AbortController()
  const stopped = once(signal, 'abort', { signal: done.signal }).then(() => Promise.reject(signal.reason))
  return Promise.race([work, stopped]).finally(() => done.abort())
}
