import { valueAt, type JsonObject } from '#shared/json'
import { markIntegers, toJson } from '#shared/json-text'
import type { RequestedCall } from '../../tools/call'
import { chatCompletions, openAiFields, openAiToolFields } from './chat-completions'
import { bearer, joinText, objectsIn, textIn, usageIn, type Protocol } from './protocol'

export const responses: Protocol = {
  path: '/responses',
  modelsPath: chatCompletions.modelsPath,
  headers: bearer,
  // This API makes a schema strict unless it is told not to, which would change what is tested.
  strict: false,
  toolFields: (settings) => openAiToolFields(settings, (name) => ({ type: 'function', name })),
  replyFields: (schema, strict) => ({ text: { format: { type: 'json_schema', name: 'reply', schema, strict } } }),
  createModel: async (settings) => new (await import('@langchain/openai')).ChatOpenAIResponses(openAiFields(settings)),

  stopReason(body) {
    const isRefusal = objectsIn(body.output).some((item) => objectsIn(item.content).some((part) => part.refusal))
    return isRefusal ? 'refusal' : textIn(valueAt(body, ['incomplete_details', 'reason']))
  },

  read(body, reader) {
    if (!Array.isArray(body.output) || body.error) return undefined
    const calls: RequestedCall[] = []
    let text = ''
    const output = objectsIn(body.output).flatMap((item): JsonObject[] => {
      if (item.type === 'function_call') {
        const call = reader.read(item.call_id, item.name, item.arguments, 'text')
        calls.push(call)
        return [{ ...item, call_id: call.id, name: call.name, arguments: markIntegers(toJson(call.args)) }]
      }
      if (item.type !== 'message')
        return item.type === 'reasoning' ? [{ ...item, summary: objectsIn(item.summary) }] : []
      const said = joinText(item.content)
      text += said
      return [{ ...item, role: 'assistant', content: [{ type: 'output_text', text: said, annotations: [] }] }]
    })
    const truncated = valueAt(body, ['incomplete_details', 'reason']) === 'max_output_tokens'
    const reasoning = output
      .filter((item) => item.type === 'reasoning')
      .map((item) => joinText(item.content) + joinText(item.summary))
      .join('\n')
    return {
      reply: { text, calls, reasoning, truncated, usage: usageIn(body.usage, ['input_tokens'], 'output_tokens') },
      mended: { id: textIn(body.id), object: 'response', output },
    }
  },
}
