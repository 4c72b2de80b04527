import { ANTHROPIC_MAX_TOKENS, defaultsOf, type ModelSettings } from '#shared/format/settings'
import type { JsonObject } from '#shared/json'
import type { Imports } from '../imports'
import { baseOf, NO_KEY, toolOptionsOf } from '../model-setup'
import { agentModel } from '../selection'
import type { ExportFile, Selection } from '../types'
import { literal, moduleFile, objectOf, optional, prose, quoted } from './syntax'

export function agentModule(selection: Selection, imports: Imports): ExportFile {
  const model = agentModel(selection)
  const { system } = selection.applied
  const graph = (name: string): string => imports.add('./support/graph.js', name)
  const settings = objectOf(
    {
      tools: imports.add('./index.js', 'tools'),
      toolOptions: optional(model && toolOptionsOf(model)),
      system: system ? prose(system) : undefined,
      maxSteps: String(defaultsOf(selection.project.settings).maxSteps),
    },
    true,
  )
  const chatModel = imports.add('@langchain/core/language_models/chat_models', 'type BaseChatModel')
  return moduleFile('agent.ts', imports, [
    `export const settings: Omit<${graph('type AgentOptions')}, "model"> = ${settings}`,
    model && `export function createModel(): ${chatModel} {\nreturn ${newModel(model, imports)}\n}`,
    `/** Call it as \`createAgent(${model ? '' : 'model'}).invoke({ messages: [{ role: "user", content: "…" }] })\`. */
    export function createAgent(model${model ? ' = createModel()' : `: ${chatModel}`}): ${graph('type Agent')} {
      return ${graph('buildAgent')}({ ...settings, model })
    }`,
  ])
}

function newModel(model: ModelSettings, imports: Imports): string {
  const env = (name: string): string => imports.add('./support/env.js', name)
  const isAnthropic = model.provider === 'anthropic'
  const { url, query } = baseOf(model)
  const client = {
    baseURL: optional(url),
    defaultQuery: optional(query),
    defaultHeaders: model.headers && `${env('fillEnvIn')}(${literal(model.headers)})`,
    timeout: optional(model.timeoutMs),
  }
  const fields = {
    model: quoted(model.model),
    apiKey: model.apiKeyEnv ? `${env('requireEnv')}(${quoted(model.apiKeyEnv)})` : quoted(NO_KEY),
    temperature: optional(model.temperature),
    maxTokens: optional(model.maxTokens ?? (isAnthropic ? ANTHROPIC_MAX_TOKENS : undefined)),
    [isAnthropic ? 'invocationKwargs' : 'modelKwargs']: optional(extraBodyOf(model)),
    [isAnthropic ? 'clientOptions' : 'configuration']: Object.values(client).some(Boolean)
      ? objectOf(client)
      : undefined,
  }
  const className = isAnthropic
    ? imports.add('@langchain/anthropic', 'ChatAnthropic')
    : imports.add(
        '@langchain/openai',
        model.provider === 'openai-responses' ? 'ChatOpenAIResponses' : 'ChatOpenAICompletions',
      )
  return `new ${className}(${objectOf(fields, true)})`
}

/** LangChain's class for the Responses API drops a `tool_choice` that is a word. */
function extraBodyOf({ provider, toolChoice = '', extraBody }: ModelSettings): JsonObject | undefined {
  const isDropped = provider === 'openai-responses' && ['auto', 'none', 'required'].includes(toolChoice)
  return isDropped ? { tool_choice: toolChoice, ...extraBody } : extraBody
}
