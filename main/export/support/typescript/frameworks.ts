// Finds and calls a tool of your own code. Frameworks are known by shape, so that none of their packages is needed here.
import { connectInMemory, isMcpServer } from '#main/tools/javascript/mcp-server'
import { asText, type Json, type JsonObject } from '#shared/json'
import { toJson } from '#shared/json-text'
import { entryOf } from '#shared/maps'

/** An export of a module. `place` leads to a tool in it: `.NAME` in a collection, or `().NAME` in what it returns. */
export interface CodeReference {
  exported: unknown
  place?: string
}

type Callable = (...values: unknown[]) => unknown

interface Schema {
  parseAsync?(value: unknown): Promise<unknown>
}

interface AnyTool {
  name?: string
  type?: string
  invoke?: Callable
  execute?: Callable
  toModelOutput?: Callable
  schema?: Schema
  inputSchema?: Schema
  tools?: object
  options?: { tools?: object }
}

/** What LangChain passes as `config`, or the AI SDK as `options`. */
export interface Caller {
  toolCall?: { name: string }
  context?: unknown
  signal?: unknown
}

const MOST_LEVELS = 3
/** What each factory returned, and each class's instance, since tools keep their state there. */
const made = new WeakMap<object, unknown>()

export async function toolAt({ exported, place = '' }: CodeReference): Promise<unknown> {
  const make = exported as Callable & (new () => unknown)
  const isClass = typeof make === 'function' && typeof make.prototype?.invoke === 'function'
  const isMade = isClass || place.startsWith('()')
  const value = isMade
    ? await entryOf(made, make, () => (isClass ? new make() : make.length > 0 ? make({}) : make()))
    : exported
  const name = /\.(.*)/s.exec(place)?.[1]
  const tool = name === undefined ? value : find(value, name, name)
  if (!tool) throw new Error(`The module has no tool named ${name}.`)
  return tool
}

function find(value: unknown, name: string, key: string, level = 0): unknown {
  if (typeof value !== 'object' || value === null || level > MOST_LEVELS) return undefined
  if (isMcpServer(value)) return (args: JsonObject) => callServer(value, name, args)
  const { invoke, execute, name: ownName = key, tools, options } = value as AnyTool
  const held = tools ?? options?.tools
  if ((invoke ?? execute) && !held) return ownName === name ? value : undefined
  const members: [unknown, unknown][] = value instanceof Map ? [...value] : Object.entries(held ?? value)
  return members.map(([inner, item]) => find(item, name, String(inner), level + 1)).find(Boolean)
}

/** Whether the tool's own Zod schema takes these arguments. It may convert some that its JSON Schema refuses. */
export async function accepts(code: CodeReference, args: JsonObject): Promise<boolean> {
  const { schema, inputSchema = schema } = (await toolAt(code)) as AnyTool
  return (
    inputSchema?.parseAsync?.(args).then(
      () => true,
      () => false,
    ) ?? false
  )
}

export async function callTool(target: unknown, args: JsonObject, caller: Caller = {}): Promise<unknown> {
  const tool = target as AnyTool
  if (typeof target === 'function') return target(args)
  if (tool.invoke && tool.type === 'function') return tool.invoke({ context: caller.context ?? {} }, toJson(args))
  if (tool.invoke) return tool.invoke(caller.toolCall ? { ...caller.toolCall, type: 'tool_call', args } : args, caller)
  if (tool.execute) return callAiSdkTool(tool, args, caller)
  throw new Error('The export is neither a function nor a tool that can be run.')
}

async function callAiSdkTool(tool: AnyTool, args: JsonObject, caller: Caller): Promise<unknown> {
  const input = (await tool.inputSchema?.parseAsync?.(args)) ?? args
  const options = { toolCallId: 'call', messages: [], abortSignal: caller.signal, ...caller }
  let output = await tool.execute!(input, options)
  // All but the last value of a generator are progress reports.
  if (Symbol.asyncIterator in Object(output))
    for await (const latest of output as AsyncIterable<unknown>) output = latest
  if (!tool.toModelOutput) return output
  const { type, value } = (await tool.toModelOutput({ ...options, input, output })) as { type: string; value: Json }
  if (type.startsWith('error')) throw new Error(asText(value))
  return value
}

async function callServer(
  server: Parameters<typeof connectInMemory>[0],
  name: string,
  args: JsonObject,
): Promise<unknown> {
  const { content, structuredContent, isError } = await (
    await connectInMemory(server)
  ).request('tools/call', { name, arguments: args })
  const text = (content as JsonObject[]).map((part) => part.text ?? `[${asText(part.type!)}]`).join('\n')
  if (isError) throw new Error(text)
  return text || structuredContent
}
