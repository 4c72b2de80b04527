import { BaseChatModel, type BindToolsInput } from '@langchain/core/language_models/chat_models'
import { AIMessage, type BaseMessage } from '@langchain/core/messages'
import type { ChatResult } from '@langchain/core/outputs'
import type { Runnable } from '@langchain/core/runnables'
import { isStructuredTool } from '@langchain/core/tools'
import { convertToOpenAITool } from '@langchain/core/utils/function_calling'
import { EndpointError } from '#main/models/endpoint-error'
import { invokeThrough, type Protocol } from '#main/models/protocols/protocol'
import { tokenLimitFieldAfter, tokenLimitFieldOf, type TokenLimitField } from '#main/models/protocols/token-limit'
import { readReply } from '#main/models/reply'
import { completeRequest, forLangChain } from '#main/models/request'
import { addressOf, headersOf } from '#main/models/transport'
import type { HttpResponse } from '#main/system/network'
import { messageOf } from '#shared/errors'
import { DEFAULT_MODEL_TIMEOUT_MS, type ModelSettings } from '#shared/format/settings'
import { isObject, type JsonObject } from '#shared/json'
import { toJson } from '#shared/json-text'
import { send } from './bodies'
import { secrets } from './env'
import { definitionOf } from './langchain'
import { keptReplyOf, type KeptReply } from './replies'

const RETRIES = 6
const FIRST_RETRY_MS = 500

type Options = BaseChatModel['ParsedCallOptions'] & { tools?: object[] }

/**
 * A chat model that sends the requests that were tested. LangChain writes each one, and what it drops is put back: the
 * model's reasoning, the token limit's name, `extraBody`. Each reply is mended before LangChain reads it.
 */
export class TestedModel extends BaseChatModel {
  readonly settings: ModelSettings & { baseUrl: string }
  readonly protocol: Protocol
  tokenLimitField: TokenLimitField

  constructor(protocol: Protocol, settings: TestedModel['settings']) {
    super({})
    this.protocol = protocol
    this.settings = settings
    this.tokenLimitField = tokenLimitFieldOf(settings)
  }

  _llmType(): string {
    return 'tested'
  }

  override bindTools(tools: BindToolsInput[], options?: object): Runnable {
    const definitions = tools.map((tool) =>
      isStructuredTool(tool)
        ? { type: 'function', function: forLangChain(definitionOf(tool)) }
        : convertToOpenAITool(tool),
    )
    return this.withConfig({
      tools: definitions,
      strict: this.settings.strict ?? this.protocol.strict,
      ...options,
    } as Options)
  }

  async _generate(messages: BaseMessage[], options: Options): Promise<ChatResult> {
    let kept: KeptReply | undefined
    let failure: unknown
    const writer = await this.protocol.createModel(this.settings)
    const message = await invokeThrough(writer, messages, { ...options, callbacks: [] }, async (written) => {
      kept = await this.exchange(written, messages, options.signal).catch((error: unknown) => {
        throw (failure = error)
      })
      return forLangChain(kept.mended!)
    }).catch((error: unknown) => {
      if (kept?.reply.unparsedCall) return new AIMessage('')
      throw failure ?? error
    })
    const { text, calls, usage: { input = 0, output = 0 } = {} } = kept!.reply
    Object.assign(message, {
      // LangChain has read the arguments itself, and rounded their long integers.
      tool_calls: calls.map(({ id, name, args }) => ({ type: 'tool_call', id, name, args: forLangChain(args) })),
      // As text, so that it outlasts any checkpointer.
      response_metadata: { ...message.response_metadata, kept_reply: toJson(kept) },
      usage_metadata: { input_tokens: input, output_tokens: output, total_tokens: input + output },
    })
    return { generations: [{ text, message }] }
  }

  private async exchange(written: JsonObject, messages: BaseMessage[], signal?: AbortSignal): Promise<KeptReply> {
    const { settings, protocol } = this
    const url = addressOf(settings.baseUrl, protocol, protocol.path)
    const replies = messages.map((message) => keptReplyOf(message)?.mended).filter(isObject)
    const calls = messages.filter(AIMessage.isInstance).flatMap((message) => message.tool_calls ?? [])
    const source = { url: url.origin + url.pathname, protocol, keyName: settings.apiKeyEnv }
    const headers = headersOf(settings, protocol, secrets)
    const post = (): Promise<HttpResponse> => {
      const body = completeRequest(written, settings, protocol, replies, this.tokenLimitField)
      const timeout = AbortSignal.timeout(settings.timeoutMs ?? DEFAULT_MODEL_TIMEOUT_MS)
      return send({
        url,
        method: 'POST',
        headers,
        body,
        signal: AbortSignal.any(signal ? [signal, timeout] : [timeout]),
      }).catch((error: unknown) => {
        signal?.throwIfAborted()
        throw new EndpointError(`No reply from ${source.url}: ${messageOf(error)}`, timeout.aborted ? 'none' : 'retry')
      })
    }
    for (let retry = 0; ; retry++) {
      try {
        const field = this.tokenLimitField
        let response = await post()
        const renamed =
          settings.maxTokens && [400, 422].includes(response.status) && tokenLimitFieldAfter(field, response.text)
        if (renamed) {
          this.tokenLimitField = renamed
          response = await post()
        }
        const usedIds = new Set(calls.map(({ id = '' }) => id))
        return readReply({ ...response, text: secrets.mask(response.text) }, { ...source, usedIds })
      } catch (error) {
        if (!(error instanceof EndpointError) || !error.remedy.startsWith('retry') || retry === RETRIES) throw error
        await new Promise((resolve) => setTimeout(resolve, error.retryAfterMs ?? FIRST_RETRY_MS * 2 ** retry))
      }
    }
  }
}
