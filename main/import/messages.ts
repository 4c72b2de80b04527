// The messages of every provider's requests and replies, as OpenAI's chat messages, which cases hold.
import type { Message } from '#shared/format/case'
import { asText, isObject, valueAt, type Json, type JsonObject } from '#shared/json'
import { listOf, filledText } from './entries'
import { plainMessagesOf } from './framework-messages'

export type LoggedCall = NonNullable<Message['tool_calls']>[number]

export function messagesIn(request: JsonObject, response: Json | undefined): Message[] {
  const system = textOfParts(
    request.system ?? request.instructions ?? request.systemInstruction ?? request.system_instruction,
  )
  const asked = request.messages ?? request.input ?? request.contents ?? []
  const replied =
    valueAt(response, ['choices', 0, 'message']) ??
    valueAt(response, ['candidates', 0, 'content']) ??
    valueAt(response, ['output']) ??
    (valueAt(response, ['role']) ? response! : [])
  const messages: Message[] = system ? [{ role: 'system', content: system }] : []
  const items = [asked, replied].flat().flatMap((item): Json[] => (isObject(item) ? plainMessagesOf(item) : [item]))
  for (const message of items.flatMap(toMessages)) {
    const last = messages.at(-1)
    // The Responses API lists each call of one turn by itself.
    if (last?.role === 'assistant' && message.role === 'assistant' && message.tool_calls)
      last.tool_calls = [...(last.tool_calls ?? []), ...message.tool_calls]
    else messages.push(message)
  }
  return messages
}

function toMessages(item: Json): Message[] {
  if (typeof item === 'string') return [{ role: 'user', content: item }]
  if (!isObject(item) || item.type === 'reasoning') return []
  if (item.type === 'function_call') return [{ role: 'assistant', tool_calls: [callOf(item.call_id, item)] }]
  if (item.type === 'function_call_output') return [resultOf(item.call_id, item.output)]
  if (item.role === 'tool' || item.role === 'function')
    return [resultOf(item.tool_call_id ?? item.name, item.content, item.status === 'error')]

  const parts = listOf(item.content ?? item.parts).filter(isObject)
  const results = parts.flatMap((part) => {
    if (part.type === 'tool_result') return [resultOf(part.tool_use_id, part.content, part.is_error === true)]
    const reply = part.functionResponse ?? part.function_response
    return isObject(reply) ? [resultOf(reply.id ?? reply.name, reply.response)] : []
  })
  const calls = [
    ...listOf(item.tool_calls).map((call) => callOf(valueAt(call, ['id']), valueAt(call, ['function']) ?? call)),
    ...[item, ...parts].flatMap((part) => {
      const call = part.type === 'tool_use' ? part : (part.functionCall ?? part.function_call)
      return isObject(call) ? [callOf(call.id ?? call.name, call)] : []
    }),
  ]
  const content = parts.some((part) => part.type === 'image_url') ? parts : textOfParts(item.content ?? item.parts)
  if (results.length > 0 && !content) return results
  // A role that is none of these is refused when the case is checked.
  const role = (item.role === 'model' ? 'assistant' : (item.role ?? 'user')) as Message['role']
  return [...results, { role, content, ...(calls.length > 0 && { tool_calls: calls }) }]
}

function textOfParts(content: Json | undefined): string {
  if (typeof content === 'string') return content
  const parts = listOf(valueAt(content, ['parts']) ?? content)
  return parts.flatMap((part) => filledText(valueAt(part, ['text'])) ?? []).join('\n')
}

function callOf(id: Json | undefined, call: Json | undefined): LoggedCall {
  const args = ['arguments', 'input', 'args'].map((key) => valueAt(call, [key])).find(Boolean) ?? {}
  return {
    id: filledText(id),
    type: 'function',
    function: { name: filledText(valueAt(call, ['name'])) ?? '', arguments: asText(args) },
  }
}

function resultOf(id: Json | undefined, content: Json | undefined, hasFailed = false): Message {
  return {
    role: 'tool',
    tool_call_id: filledText(id),
    content: textOfParts(content) || asText(content ?? ''),
    ...(hasFailed && { status: 'error' }),
  }
}
