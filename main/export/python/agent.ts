import { ANTHROPIC_MAX_TOKENS, defaultsOf, type ModelSettings } from '#shared/format/settings'
import type { Imports } from '../imports'
import { baseOf, NO_KEY, toolOptionsOf } from '../model-setup'
import { agentModel } from '../selection'
import type { ExportFile, Selection } from '../types'
import { call, layOut, literal, moduleFile, optional, prefixed, prose, type Code } from './syntax'

export function agentModule(selection: Selection, imports: Imports): ExportFile {
  const model = agentModel(selection)
  const { system } = selection.applied
  const chatModel = imports.add('langchain_core.language_models', 'BaseChatModel')
  const agent = call(
    imports.add('.support.graph', 'build_agent'),
    [model ? 'model or create_model()' : 'model', imports.add('.', 'tools')],
    {
      system: system ? 'SYSTEM_PROMPT' : undefined,
      max_steps: String(defaultsOf(selection.project.settings).maxSteps),
      tool_options: optional(model && toolOptionsOf(model)),
    },
  )
  return moduleFile('agent.py', imports, [
    system && layOut(prefixed('SYSTEM_PROMPT = ', prose(system))),
    model && `def create_model() -> ${chatModel}:\n${layOut(prefixed('return ', newModel(model, imports)), 1)}`,
    [
      `def create_agent(model: ${chatModel}${model ? ' | None = None' : ''}) -> ${imports.add('langchain_core.runnables', 'Runnable')}:`,
      '    """Call the agent as agent.invoke({"messages": [{"role": "user", "content": "..."}]})."""',
      layOut(prefixed('return ', agent), 1),
    ].join('\n'),
  ])
}

function newModel(model: ModelSettings, imports: Imports): Code {
  const env = (name: string): string => imports.add('.support.env', name)
  const { url, query } = baseOf(model)
  const common = {
    model: literal(model.model),
    base_url: optional(url),
    api_key: model.apiKeyEnv ? call(env('require_env'), [literal(model.apiKeyEnv)]) : literal(NO_KEY),
    default_headers: model.headers && call(env('fill_env_in'), [literal(model.headers)]),
    temperature: optional(model.temperature),
    timeout: optional(model.timeoutMs && model.timeoutMs / 1000),
  }
  if (model.provider === 'anthropic') {
    return call(imports.add('langchain_anthropic', 'ChatAnthropic'), [], {
      ...common,
      max_tokens: literal(model.maxTokens ?? ANTHROPIC_MAX_TOKENS),
      model_kwargs: optional(model.extraBody && { extra_body: model.extraBody }),
    })
  }
  return call(imports.add('langchain_openai', 'ChatOpenAI'), [], {
    ...common,
    max_tokens: optional(model.maxTokens),
    default_query: optional(query),
    extra_body: optional(model.extraBody),
    use_responses_api: literal(model.provider === 'openai-responses'),
  })
}
