// Each framework's tools, known by their shape, since the user's version of its package is the one that counts.
import { jsonEqual, type JsonObject } from '#shared/json'
import { toJson } from '#shared/json-text'
import { fillDefaults } from '#shared/schema/navigate'
import type { Helpers } from '../compile'
import type { CallRequest, Framework } from '../worker-protocol'
import { connectInMemory, type McpServerLike } from './mcp-server'
import { agentSchemas, importPackage } from './packages'

export type Arguments = Pick<CallRequest, 'args' | 'given'>

export interface FrameworkTool {
  framework: Framework
  /** Undefined where the key that holds the tool names it. */
  name: string | undefined
  /** As the framework sends it. */
  define(): Promise<JsonObject>
  accepts(args: JsonObject): Promise<boolean>
  call(args: JsonObject): Promise<{ result: unknown } | { mcp: JsonObject }>
}

interface LangChainTool {
  name: string
  schema?: unknown
  returnDirect?: boolean
  invoke(args: JsonObject): Promise<unknown>
}

interface AgentsTool {
  name: string
  description: string
  parameters: JsonObject
  invoke(context: object, input: string): Promise<unknown>
}

interface AiSdkTool {
  description?: string
  inputSchema?: unknown
  /** Its name before version 5. */
  parameters?: unknown
  execute?(input: unknown, options: object): unknown
  toModelOutput?(output: unknown): unknown
}

interface AiSdkSchema {
  jsonSchema: JsonObject | Promise<JsonObject>
  validate?(value: unknown): Promise<{ success: boolean; value?: unknown; error?: Error }>
}

/** Undefined where the value is no framework's tool. */
export function asFrameworkTool(value: unknown, helpers: Helpers): FrameworkTool | undefined {
  if (typeof value !== 'object' || value === null) return undefined
  const { invoke, name, type, execute, inputSchema, parameters } = value as Record<string, unknown>
  if (typeof invoke === 'function' && typeof name === 'string') {
    if (type === 'function') return agentsTool(value as AgentsTool)
    return 'schema' in value ? langChainTool(value as LangChainTool, helpers) : undefined
  }
  const schema = inputSchema ?? parameters
  const isSchema =
    typeof schema === 'function' ||
    ['~standard', '_def', Symbol.for('vercel.ai.schema')].some((key) => key in Object(schema))
  const isAiSdk =
    isSchema && (typeof execute === 'function' || name === undefined) && !String(type).startsWith('provider')
  return isAiSdk && helpers.ai ? aiSdkTool(value, helpers.ai) : undefined
}

/** A framework fills in its own defaults, which may be computed or break their own rules. It gets only those added here. */
export async function argumentsFor(tool: FrameworkTool, { args, given }: Arguments): Promise<JsonObject> {
  if (jsonEqual(args, given)) return args
  const { parameters } = await tool.define().catch((): JsonObject => ({}))
  const fillsTheSame = parameters && jsonEqual(fillDefaults(parameters as JsonObject, given), args)
  return fillsTheSame && (await tool.accepts(given)) ? given : args
}

/** False for a plain JSON Schema, which fills in and forgives nothing. */
async function passes(schema: unknown, args: JsonObject): Promise<boolean> {
  const standard = (
    schema as Record<string, { validate(value: unknown): Promise<{ issues?: unknown }> }> | undefined
  )?.['~standard']
  return standard !== undefined && !(await standard.validate(args)).issues
}

function langChainTool(tool: LangChainTool, helpers: Helpers): FrameworkTool {
  return {
    framework: 'langchain',
    name: tool.name,
    async define() {
      const url = helpers['@langchain/core/utils/function_calling']
      if (!url) throw new Error('Cannot find the package "@langchain/core".')
      const convert = (await importPackage(url)).convertToOpenAITool as (tool: unknown) => { function: JsonObject }
      return { ...convert(tool).function, ...(tool.returnDirect && { returnDirect: true }) }
    },
    accepts: (args) => passes(tool.schema, args),
    call: async (args) => ({ result: await tool.invoke(args) }),
  }
}

function agentsTool(tool: AgentsTool): FrameworkTool {
  const { name, description, parameters } = tool
  return {
    framework: 'openai-agents',
    name,
    define: async () => ({ name, description, parameters }),
    accepts: (args) => passes(agentSchemas.get(tool), args),
    call: async (args) => ({ result: await tool.invoke({ context: {} }, toJson(args)) }),
  }
}

function aiSdkTool(tool: AiSdkTool, url: string): FrameworkTool {
  const schemaOf = async (): Promise<AiSdkSchema> => {
    const { asSchema, zodSchema } = (await importPackage(url)) as Record<string, (schema: unknown) => AiSdkSchema>
    const schema = (tool.inputSchema ?? tool.parameters) as AiSdkSchema
    return asSchema?.(schema) ?? ('jsonSchema' in schema ? schema : zodSchema!(schema))
  }
  return {
    framework: 'ai-sdk',
    name: undefined,
    define: async () => ({ description: tool.description ?? null, parameters: await (await schemaOf()).jsonSchema }),
    accepts: async (args) => (await (await schemaOf()).validate?.(args))?.success ?? false,
    async call(args) {
      if (!tool.execute) throw new Error('The tool has no `execute`. Give it fixtures in place of its code.')
      const parsed = (await (await schemaOf()).validate?.(args)) ?? { success: true, value: args }
      if (!parsed.success) throw parsed.error
      const options = { toolCallId: 'call', messages: [], abortSignal: new AbortController().signal }
      let output = await tool.execute(parsed.value, options)
      // All but the last value of a generator are progress reports.
      if (Symbol.asyncIterator in Object(output))
        for await (const latest of output as AsyncIterable<unknown>) output = latest
      if (!tool.toModelOutput) return { result: output }
      // Version 6, which brought that class, changed what `toModelOutput` is given.
      const isWrapped = 'ToolLoopAgent' in (await importPackage(url))
      const given = isWrapped ? { toolCallId: 'call', input: parsed.value, output } : output
      const { type, value } = (await tool.toModelOutput(given)) as { type: string; value: unknown }
      if (type.startsWith('error')) throw value
      return { result: value }
    },
  }
}

export async function toolsOfServer(server: McpServerLike): Promise<FrameworkTool[]> {
  const { tools, request } = await connectInMemory(server)
  return tools.map(({ inputSchema, ...rest }) => {
    const name = rest.name as string
    return {
      framework: 'mcp',
      name,
      define: async () => ({ ...rest, parameters: inputSchema ?? null }),
      accepts: (args) => passes(server._registeredTools?.[name]?.inputSchema, args),
      call: async (args) => ({ mcp: await request('tools/call', { name, arguments: args }) }),
    }
  })
}
