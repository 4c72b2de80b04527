import type { ModelSettings } from '#shared/format/settings'
import { isObject, valueAt, type Json, type JsonObject } from '#shared/json'
import { toJson } from '#shared/json-text'
import { bearer, INERT_CLIENT, joinText, modelFields, objectsIn, textIn, usageIn, type Protocol } from './protocol'

/** Fields that a provider wants back unchanged on the next turn, and that LangChain drops. */
const CARRIED_FIELDS = ['reasoning_content', 'reasoning', 'reasoning_details', 'extra_content']

function carried(source: Json | undefined): JsonObject {
  return Object.fromEntries(
    Object.entries(isObject(source) ? source : {}).filter(
      ([key, value]) => CARRIED_FIELDS.includes(key) && value !== null,
    ),
  )
}

export function openAiFields(settings: ModelSettings): object {
  return { ...modelFields(settings), configuration: INERT_CLIENT }
}

/** `named` spells the choice of one tool, which is where OpenAI's two protocols differ. */
export function openAiToolFields(
  { toolChoice, parallelToolCalls }: ModelSettings,
  named: (name: string) => JsonObject,
): Record<string, Json | undefined> {
  const choice = toolChoice === 'any' ? 'required' : toolChoice
  const isMode = choice === undefined || ['auto', 'required', 'none'].includes(choice)
  return { tool_choice: isMode ? choice : named(choice), parallel_tool_calls: parallelToolCalls }
}

export const chatCompletions: Protocol = {
  path: '/chat/completions',
  modelsPath: '/models',
  hasTwoTokenLimitFields: true,
  headers: bearer,
  toolFields: (settings) => openAiToolFields(settings, (name) => ({ type: 'function', function: { name } })),
  replyFields: (schema, strict) => ({
    response_format: { type: 'json_schema', json_schema: { name: 'reply', schema, strict } },
  }),

  // By name, because `ChatOpenAI` moves to the Responses API on some model names.
  createModel: async (settings) =>
    new (await import('@langchain/openai')).ChatOpenAICompletions(openAiFields(settings)),

  stopReason(body) {
    const [choice] = objectsIn(body.choices)
    const parts = objectsIn(valueAt(choice, ['message', 'content']))
    if (valueAt(choice, ['message', 'refusal']) || parts.some((part) => part.refusal)) return 'refusal'
    // OpenRouter turns the reasons that it does not know into `stop` or `error`.
    const reason = textIn(choice?.finish_reason)
    return ['stop', 'error'].includes(reason) ? textIn(choice?.native_finish_reason) : reason
  },

  read(body, reader) {
    const [choice] = objectsIn(body.choices)
    const message = choice?.message
    if (!choice || !isObject(message) || choice.finish_reason === 'error') return undefined
    if (message.role !== 'assistant') reader.repairs.push('The reply had no role.')
    const sent = objectsIn(message.tool_calls)
    const calls = sent.map((call) =>
      reader.read(call.id, valueAt(call, ['function', 'name']), valueAt(call, ['function', 'arguments']), 'text'),
    )
    const text = textIn(message.content) || joinText(message.content)
    // Mistral's thoughts are chunks of the content, and it wants them back there.
    const chunks = objectsIn(message.content)
    const thoughts = chunks.filter((chunk) => chunk.type === 'thinking')
    const reasoning = [
      textIn(message.reasoning_content) || textIn(message.reasoning) || joinText(message.reasoning_details),
      ...thoughts.map(({ thinking }) => textIn(thinking) || joinText(thinking)),
    ].join('\n')
    const toolCalls = calls.map(({ id, name, args }, index) => ({
      id,
      type: 'function',
      function: { name, arguments: toJson(args) },
      ...carried(sent[index]),
    }))
    const mended = {
      role: 'assistant',
      content: thoughts.length > 0 ? chunks : text,
      ...carried(message),
      ...(calls.length > 0 && { tool_calls: toolCalls }),
    }
    return {
      reply: {
        text,
        calls,
        reasoning,
        truncated: ['length', 'model_length'].includes(textIn(choice.finish_reason)),
        usage: usageIn(body.usage, ['prompt_tokens'], 'completion_tokens'),
      },
      mended: { choices: [{ index: 0, message: mended }] },
    }
  },

  restore(request, earlier) {
    const firstCallId = (message: Json | undefined): Json | undefined => valueAt(message, ['tool_calls', 0, 'id'])
    const replies = earlier.map((body) => valueAt(body, ['choices', 0, 'message'])).filter(firstCallId)
    const messages = objectsIn(request.messages).map(
      (message) => replies.find((reply) => firstCallId(reply) === firstCallId(message)) ?? message,
    )
    return { ...request, messages }
  },
}
