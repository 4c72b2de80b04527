import type { AIMessage, BaseMessage } from '@langchain/core/messages'
import type { Reply } from '#main/models/protocols/protocol'
import type { JsonObject } from '#shared/json'
import { fromJson } from '#shared/json-text'
import { withExactIntegers } from './arguments'

/** What `TestedModel` keeps in each of its messages. `mended` is the reply in the provider's own shape. */
export interface KeptReply {
  reply: Reply
  mended?: JsonObject
}

export function keptReplyOf({ response_metadata: metadata }: BaseMessage): KeptReply | undefined {
  const kept = (metadata as Record<string, unknown>).kept_reply
  return typeof kept === 'string' ? (fromJson(kept) as KeptReply) : undefined
}

/** The turn that a message of any chat model holds. */
export function replyOf(message: AIMessage): Reply & { stopReason: string } {
  const { tool_calls: valid = [], invalid_tool_calls: invalid = [], response_metadata: metadata } = message
  const kept = keptReplyOf(message)?.reply
  const stopReason = message.additional_kwargs.refusal
    ? 'refusal'
    : String(metadata.finish_reason ?? metadata.stop_reason)
  const calls = [
    ...valid.map(({ id = '', name, args }) => ({
      id,
      name,
      args: withExactIntegers(args) as JsonObject,
      malformed: kept?.calls.find((call) => call.id === id)?.malformed,
    })),
    ...invalid.map(({ id = '', name = '', args = '' }) => ({ id, name, args: {}, malformed: args })),
  ]
  return {
    text: message.text,
    truncated: ['length', 'max_tokens'].includes(stopReason),
    repairs: [],
    ...kept,
    calls,
    stopReason,
  }
}
