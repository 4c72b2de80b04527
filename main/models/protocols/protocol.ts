import type { BaseChatModel } from '@langchain/core/language_models/chat_models'
import type { AIMessage, BaseMessage } from '@langchain/core/messages'
import type { ModelSettings } from '#shared/format/settings'
import { isObject, valueAt, type Json, type JsonObject } from '#shared/json'
import { sum } from '#shared/numbers'
import type { Usage } from '#shared/runs/transcript'
import type { RequestedCall } from '../../tools/call'
import type { CallReader } from './call-reader'

/** One model turn, the same for every protocol. */
export interface Reply {
  text: string
  calls: RequestedCall[]
  /** The model's thoughts, where the server sends them apart from the text. */
  reasoning?: string
  truncated: boolean
  /** What the server said where the model made a call that it could not read. */
  unparsedCall?: string
  ignoredToolChoice?: boolean
  usage?: Usage
  repairs: string[]
}

/** One way of talking to an endpoint. LangChain writes the request; the reply is read here first. */
export interface Protocol {
  path: string
  modelsPath: string
  /** What is sent for `strict` where the model's settings leave it out. */
  strict?: boolean
  hasTwoTokenLimitFields?: boolean
  headers(key: string | undefined): Record<string, string>
  createModel(settings: ModelSettings): Promise<BaseChatModel>
  /** `toolChoice` and `parallelToolCalls` as the wire spells them. LangChain drops the first from a Responses request. */
  toolFields(settings: ModelSettings): Record<string, Json | undefined>
  /** The fields that hold a reply to a schema. OpenAI does so only where the schema keeps to its `strict` rules. */
  replyFields(schema: JsonObject, strict: boolean): JsonObject
  /** Why the reply ended, in the server's word, or `refusal` where it holds one. */
  stopReason(body: JsonObject): string
  /** `mended` is the reply in a shape that LangChain reads rightly. Undefined where the body holds no reply. */
  read(body: JsonObject, reader: CallReader): { reply: Omit<Reply, 'repairs'>; mended: JsonObject } | undefined
  /** Asks for the tools to be cached, where the endpoint does not do so unasked. */
  markForCache?(request: JsonObject): JsonObject
  /** Puts back into a request what LangChain dropped from the earlier replies. */
  restore?(request: JsonObject, earlier: JsonObject[]): JsonObject
}

/** What every LangChain chat model is made with. */
export function modelFields({ model, temperature, maxTokens }: ModelSettings): object {
  return {
    model,
    temperature,
    maxTokens,
    // LangChain never sees the real key, and so cannot fall back on one from the environment.
    apiKey: 'set-by-the-wire',
    maxRetries: 0,
    // Streaming would complete cut-off arguments into a valid call.
    disableStreaming: true,
  }
}

/** For the SDKs' clients, so that nothing could leave even if LangChain used one. */
export const INERT_CLIENT = {
  fetch: (): Promise<never> => Promise.reject(new Error('LangChain sent the request itself.')),
}

/**
 * Has LangChain write a request, and read the reply that `send` gets for it. All three chat models hand their requests
 * to the provider's SDK in one method. `send` takes its place, since the SDK would only build headers that are not used.
 */
export function invokeThrough(
  model: BaseChatModel,
  messages: BaseMessage[],
  options: object,
  send: (request: JsonObject) => Promise<JsonObject>,
): Promise<AIMessage> {
  const writer: BaseChatModel = Object.assign(Object.create(model), {
    // Anthropic's `betas` are a header.
    completionWithRetry: ({ betas: _betas, ...request }: JsonObject) => send(request),
  })
  return writer.invoke(messages, options)
}

export function bearer(key: string | undefined): Record<string, string> {
  return key ? { authorization: `Bearer ${key}` } : {}
}

export function objectsIn(value: Json | undefined): JsonObject[] {
  return Array.isArray(value) ? value.filter(isObject) : []
}

export function textIn(value: Json | undefined): string {
  return typeof value === 'string' ? value : ''
}

/** The text of a list of parts. */
export function joinText(parts: Json | undefined): string {
  return objectsIn(parts)
    .map((part) => textIn(part.text))
    .join('')
}

/** Where servers count the input tokens that came from their cache: OpenAI's two APIs, Anthropic, DeepSeek and Kimi. */
const CACHED_TOKENS = [
  'prompt_tokens_details.cached_tokens',
  'input_tokens_details.cached_tokens',
  'cache_read_input_tokens',
  'prompt_cache_hit_tokens',
  'cached_tokens',
]

export function usageIn(usage: Json | undefined, inputKeys: string[], outputKey: string): Usage | undefined {
  if (!isObject(usage)) return undefined
  const tokens = (key: string): number => {
    const amount = valueAt(usage, key.split('.'))
    return Number.isSafeInteger(amount) ? Math.max(0, Number(amount)) : 0
  }
  const input = sum(inputKeys.map(tokens))
  const cachedInput = Math.min(input, Math.max(...CACHED_TOKENS.map(tokens)))
  // Gemini bills its thinking as output, and shows it in the total alone.
  const output = Math.max(tokens(outputKey), tokens('total_tokens') - input)
  return { input, output, ...(cachedInput > 0 && { cachedInput }) }
}
