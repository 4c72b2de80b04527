import { protocolFactsOf } from '#shared/format/protocols'
import type { JsonObject } from '#shared/json'
import type { RequestedCall } from '../../tools/call'
import { INERT_CLIENT, modelFields, objectsIn, textIn, usageIn, type Protocol } from './protocol'

const TRUNCATED = ['max_tokens', 'model_context_window_exceeded']
const INPUT_TOKENS = ['input_tokens', 'cache_creation_input_tokens', 'cache_read_input_tokens']

export const anthropic: Protocol = {
  path: '/v1/messages',
  modelsPath: '/v1/models?limit=1000',
  headers: (key) => ({ 'anthropic-version': '2023-06-01', ...(key && { 'x-api-key': key }) }),

  toolFields({ toolChoice, parallelToolCalls }) {
    const name = toolChoice === 'required' ? 'any' : (toolChoice ?? 'auto')
    const choice: JsonObject = ['auto', 'any', 'none'].includes(name) ? { type: name } : { type: 'tool', name }
    const isSerial = parallelToolCalls === false && name !== 'none'
    return { tool_choice: isSerial ? { ...choice, disable_parallel_tool_use: true } : toolChoice && choice }
  },

  replyFields: (schema) => ({ output_config: { format: { type: 'json_schema', schema } } }),

  markForCache(request) {
    const tools = objectsIn(request.tools)
    // A mark covers all before it. It takes the lifetime of the request's own mark, since a longer one may not follow a shorter.
    const last = { ...tools.at(-1), cache_control: request.cache_control ?? { type: 'ephemeral' } }
    return tools.length > 0 ? { ...request, tools: tools.with(-1, last) } : request
  },

  async createModel(settings) {
    const { ChatAnthropic } = await import('@langchain/anthropic')
    const fields = modelFields({
      ...settings,
      maxTokens: settings.maxTokens ?? protocolFactsOf(settings).defaultMaxTokens,
    })
    return new ChatAnthropic({ ...fields, clientOptions: INERT_CLIENT })
  },

  stopReason: (body) => textIn(body.stop_reason),

  read(body, reader) {
    if (!Array.isArray(body.content)) return undefined
    const calls: RequestedCall[] = []
    let text = ''
    const content = objectsIn(body.content).flatMap((block): JsonObject[] => {
      if (block.type === 'tool_use') {
        const call = reader.read(block.id, block.name, block.input, 'object')
        calls.push(call)
        return [{ type: 'tool_use', id: call.id, name: call.name, input: call.args }]
      }
      if (block.type !== 'text') return block.type === 'thinking' || block.type === 'redacted_thinking' ? [block] : []
      text += textIn(block.text)
      return textIn(block.text) ? [{ type: 'text', text: textIn(block.text) }] : []
    })
    return {
      reply: {
        text,
        calls,
        reasoning: content.map((block) => textIn(block.thinking)).join('\n'),
        truncated: TRUNCATED.includes(textIn(body.stop_reason)),
        usage: usageIn(body.usage, INPUT_TOKENS, 'output_tokens'),
      },
      mended: { type: 'message', role: 'assistant', content, usage: { input_tokens: 0, output_tokens: 0 } },
    }
  },
}
