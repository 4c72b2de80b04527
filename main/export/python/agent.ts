import { HumanMessage, SystemMessage } from '@langchain/core/messages'
import { messageOf, UserError } from '#shared/errors'
import { defaultsOf, type ModelSettings } from '#shared/format/settings'
import { unlessEmpty, valueAt, type JsonObject } from '#shared/json'
import { fromJson, toJson } from '#shared/json-text'
import { baseUrlOf } from '#shared/models/presets'
import { invokeThrough } from '../../models/protocols/protocol'
import { protocolOf } from '../../models/protocols/protocols'
import { completeRequest } from '../../models/request'
import { addressOf } from '../../models/transport'
import type { Imports } from '../imports'
import { agentModel, agentPrompt } from '../selection'
import type { ExportFile, Selection } from '../types'
import { call, layOut, literal, moduleFile, optional, prefixed, prose, type Code } from './syntax'

export function agentModule(selection: Selection, imports: Imports): ExportFile {
  const model = agentModel(selection)
  const system = agentPrompt(selection)
  const chatModel = imports.add('langchain_core.language_models', 'BaseChatModel')
  const agent = call(
    imports.add('.support.graph', 'build_agent'),
    [model ? 'model or create_model()' : 'model', imports.add('.', 'tools')],
    {
      system: system ? 'SYSTEM_PROMPT' : undefined,
      max_steps: String(defaultsOf(selection.project.settings).maxSteps),
    },
  )
  if (model) imports.add('.support.model', 'TestedModel')
  const write = (newModel: Code): ExportFile =>
    moduleFile('agent.py', imports, [
      system && layOut(prefixed('SYSTEM_PROMPT = ', prose(system))),
      model && `def create_model() -> ${chatModel}:\n${layOut(prefixed('return ', newModel), 1)}`,
      [
        `def create_agent(model: ${chatModel}${model ? ' | None = None' : ''}) -> ${imports.add('langchain_core.runnables', 'Runnable')}:`,
        '    """Call the agent as agent.invoke({"messages": [{"role": "user", "content": "..."}]})."""',
        layOut(prefixed('return ', agent), 1),
      ].join('\n'),
    ])
  return { ...write(''), finish: model && (async () => write(await testedModel(model)).text) }
}

async function testedModel(model: ModelSettings): Promise<Code> {
  const protocol = protocolOf(model)
  const { messages, input, system: _system, ...fields } = await firstRequest({ ...model, extraBody: undefined })
  const systemRole = valueAt(messages ?? input, [0, 'role'])
  return call('TestedModel', [], {
    provider: literal(model.provider ?? 'openai'),
    url: literal(addressOf(baseUrlOf(model), protocol, protocol.path).href),
    api_key_env: optional(model.apiKeyEnv),
    headers: optional(model.headers),
    fields: literal(fields),
    tool_fields: optional(unlessEmpty(fromJson(toJson(protocol.toolFields(model))) as JsonObject)),
    extra_body: optional(model.extraBody),
    system_role: systemRole === 'developer' ? literal(systemRole) : undefined,
    strict: optional(model.strict ?? protocol.strict),
    timeout: optional(model.timeoutMs && model.timeoutMs / 1000),
  })
}

/** Has the engine write a request, which goes nowhere: so the exported fields cannot differ from a run's. */
async function firstRequest(model: ModelSettings): Promise<JsonObject> {
  const protocol = protocolOf(model)
  let body: JsonObject | undefined
  const messages = [new SystemMessage('?'), new HumanMessage('?')]
  await invokeThrough(await protocol.createModel(model), messages, { callbacks: [] }, (written) => {
    body = written
    return Promise.reject(new Error('Not sent.'))
  }).catch((error: unknown) => {
    if (body === undefined)
      throw new UserError(`LangChain could not build a request to \`${model.model}\`: ${messageOf(error)}`)
  })
  return fromJson(completeRequest(body!, model, protocol, [])) as JsonObject
}
