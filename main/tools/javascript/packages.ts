// The user's packages. They load once in a process, and two frameworks are bent so that their tools can be reached.
import { Server as NetServer } from 'node:net'
import type { McpServerLike } from './mcp-server'

type Exports = Record<string, unknown>
type ServerClass = new (...values: unknown[]) => McpServerLike

const MCP_PACKAGE = /@modelcontextprotocol[/\\](sdk|server)[/\\]/
const AGENTS_PACKAGE = /@openai[/\\]agents(-core)?[/\\]/

const imported = new Map<string, Exports>()

/** The MCP servers that the user's code has made, exported or not. */
export const servers = {
  made: new Set<McpServerLike>(),
  started: new Set<McpServerLike>(),
  isExpected: false,
  /** A port that a tool opens during its call is its own business. */
  mayListen: false,
}
/** The schema that each tool of OpenAI's Agents SDK was made with. The tool itself keeps only its JSON. */
export const agentSchemas = new WeakMap<object, unknown>()

export async function importPackage(url: string): Promise<Exports> {
  if (!imported.has(url)) {
    const exports = (await import(/* @vite-ignore */ url)) as Exports
    // Node finds only some of a CommonJS package's names.
    const unnamed = url.startsWith('file:') && typeof exports.default === 'object' ? exports.default : undefined
    imported.set(url, adapt(url, { ...unnamed, ...exports }))
  }
  return importedPackage(url)
}

export function importedPackage(url: string): Exports {
  const exports = imported.get(url)!
  servers.isExpected ||= makesServers(url, exports)
  return exports
}

function makesServers(path: string, exports: Exports): boolean {
  return MCP_PACKAGE.test(path) && ['McpServer', 'Server', 'serveStdio'].some((name) => name in exports)
}

export function adapt(path: string, exports: Exports): Exports {
  if (makesServers(path, exports)) return adaptMcp(exports)
  if (!AGENTS_PACKAGE.test(path) || typeof exports.tool !== 'function') return exports
  const makeTool = exports.tool as (options: Exports) => object
  const tool = (options: Exports): object => {
    // By default the SDK turns a failure into a result, which would pass for a success.
    const made = makeTool({ errorFunction: null, ...options })
    agentSchemas.set(made, options.parameters)
    return made
  }
  return { ...exports, tool }
}

/** A server's module most often starts it. Here that only notes the server, which is then called in memory. */
function adaptMcp(exports: Exports): Exports {
  servers.isExpected = true
  const adapted = { ...exports }
  for (const name of ['McpServer', 'Server'].filter((key) => typeof exports[key] === 'function')) {
    adapted[name] = class extends (exports[name] as ServerClass) {
      constructor(...values: unknown[]) {
        super(...values)
        servers.made.add(this)
      }
      override async connect(transport: object): Promise<void> {
        if ('isInMemory' in transport) return super.connect(transport)
        servers.started.add(this)
      }
    }
  }
  if (exports.serveStdio) {
    adapted.serveStdio = (make: (context: object) => McpServerLike | Promise<McpServerLike>): object => {
      void Promise.resolve(make({ era: 'legacy' })).then((server) => servers.started.add(server))
      return { close: async (): Promise<void> => {} }
    }
  }
  return adapted
}

// Nor does such a module take its port, which the user's running server or another trial may hold.
NetServer.prototype.listen = new Proxy(NetServer.prototype.listen, {
  apply: (listen, server: NetServer, values) =>
    servers.isExpected && !servers.mayListen ? server : Reflect.apply(listen, server, values),
})
