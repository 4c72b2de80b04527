// The one way of finding tools in a module, for listing them and for calling one. A tool's place is `EXPORT`,
// `EXPORT.NAME` in a collection, or `EXPORT().NAME` in what a function returns.
import type { Helpers } from '../compile'
import { asFrameworkTool, toolsOfServer, type FrameworkTool } from './frameworks'
import { isMcpServer } from './mcp-server'

export interface NamedTool {
  name: string
  tool: FrameworkTool
  /** The same for one tool, however it was reached. */
  identity: unknown
}

const MOST_LEVELS = 3

/** A module's exports by name. A CommonJS module's all lie in its default one. */
export function exportsOf(module: Record<string, unknown>): Record<string, unknown> {
  const { default: main } = module
  const isCompiled = (main as Record<string, unknown> | undefined)?.__esModule === true
  return isCompiled ? { ...(main as object) } : module
}

/** The tools that a value is or holds: in a list, an object, a toolkit, an agent or an MCP server. */
export async function toolsIn(value: unknown, key: string, helpers: Helpers, level = 0): Promise<NamedTool[]> {
  const tool = asFrameworkTool(value, helpers)
  if (tool) return [{ name: tool.name ?? key, tool, identity: value }]
  if (isMcpServer(value)) {
    const tools = await toolsOfServer(value)
    return tools.map((served) => ({ name: served.name!, tool: served, identity: `mcp ${served.name}` }))
  }
  if (typeof value !== 'object' || value === null || level === MOST_LEVELS) return []
  const found: NamedTool[] = []
  for (const [name, item] of membersOf(value)) found.push(...(await toolsIn(item, name, helpers, level + 1)))
  return found
}

function membersOf(value: object): [string, unknown][] {
  try {
    if (value instanceof Map) return Array.from(value, ([key, item]) => [String(key), item])
    // LangChain's agents keep what they were made with in `options`.
    const { tools, options } = value as { tools?: unknown; options?: { tools?: unknown } }
    const held = tools ?? options?.tools
    if (typeof held === 'object' && held !== null) return Object.entries(held)
    const isPlain = Array.isArray(value) || [Object.prototype, null].includes(Object.getPrototypeOf(value))
    return Object.entries(value).filter(([, item]) => isPlain || !Array.isArray(item))
  } catch {
    // An export may be a proxy that throws, such as a client that is not set up.
    return []
  }
}

/** The class of a LangChain tool stands for its instance. */
export function instanceOrSelf(value: unknown): unknown {
  const isToolClass = typeof value === 'function' && typeof value.prototype?.invoke === 'function'
  return isToolClass ? new (value as new () => unknown)() : value
}
