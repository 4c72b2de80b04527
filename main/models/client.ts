import type { BaseChatModel } from '@langchain/core/language_models/chat_models'
import type { BaseMessage } from '@langchain/core/messages'
import type { StructuredToolInterface } from '@langchain/core/tools'
import { convertToOpenAITool } from '@langchain/core/utils/function_calling'
import { AsyncLocalStorage } from 'node:async_hooks'
import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf } from '#shared/errors'
import type { ModelSettings } from '#shared/format/settings'
import { isDeeperThan, isObject, mergePatch, own, parseJson, type JsonObject } from '#shared/json'
import { fromJson, toJson } from '#shared/json-text'
import { LIMITS } from '#shared/limits'
import type { Exchange } from '#shared/runs/transcript'
import { takeTurn } from '../system/pacing'
import type { ProjectContext } from '../project/context'
import type { RequestContext } from './request-context'
import { EndpointError, errorOfResponse, quoteBody } from './endpoint-error'
import { dropLangChainSwitches } from '../system/langchain-switches'
import { CallReader } from './protocols/call-reader'
import type { Protocol, Reply } from './protocols/protocol'
import { protocolOf } from './protocols/protocols'
import { STAND_INS } from './stand-ins'
import { Throttle } from './throttle'
import { Endpoint, type Transport } from './transport'

const RETRIES = 2
const FIRST_RETRY_MS = 500
const LONGEST_RETRY_MS = 120_000

dropLangChainSwitches(process.env)

interface ClientOptions {
  concurrency?: number
  /** Called before every request, retries included. It may throw to refuse. */
  beforeRequest?: () => void
  /** Told, in a sentence, why the client is waiting. */
  onRetry?: (notice: string) => void
  /** Stands between the client and the endpoint, to record or replay. `connect` checks trust and looks up the key. */
  intercept?: (connect: () => Transport) => Transport
}

/** What one request came to. LangChain's SDK rewraps errors, so they travel beside it. */
interface Attempt {
  requestContext: RequestContext
  reply?: Reply
  failure?: unknown
}

const currentAttempt = new AsyncLocalStorage<Attempt>()

/** A LangChain chat model whose wire is ours: every exchange is kept, and every reply is mended before LangChain reads it. */
export class ModelClient {
  readonly id: string
  #settings: ModelSettings
  #protocol: Protocol
  #transport: Transport
  #options: ClientOptions
  #throttle: Throttle
  #model: Promise<BaseChatModel> | undefined

  /** Throws where the folder is not trusted or the key is missing, before anything is sent. */
  constructor(context: ProjectContext, id: string, settings: ModelSettings, options: ClientOptions = {}) {
    this.id = id
    this.#settings = settings
    this.#protocol = protocolOf(settings)
    this.#options = options
    this.#throttle = new Throttle(options.concurrency ?? 1)
    const connect = (): Transport => {
      context.requireTrust(`send requests to the model \`${id}\``)
      return new Endpoint(settings, this.#protocol, context.secrets)
    }
    this.#transport = own(STAND_INS, id) ?? options.intercept?.(connect) ?? connect()
  }

  /** Loads the provider's package. Callers that time a turn do this first, so that it is not counted as the model's. */
  load(): Promise<BaseChatModel> {
    return (this.#model ??= this.#protocol.createModel(this.#settings, (_url, init) => this.#fetch(String(init?.body))))
  }

  /** One model turn. Rejects with an `EndpointError` where there is no usable reply after the retries. */
  async ask(
    messages: BaseMessage[],
    tools: StructuredToolInterface[],
    requestContext: RequestContext,
  ): Promise<{ message: BaseMessage; reply: Reply }> {
    let wasRateLimited = false
    for (let retry = 0; ; retry++) {
      // The last try goes alone, so that no trial is lost to the run's own haste.
      const leave = await this.#throttle.enter(wasRateLimited && retry === RETRIES)
      try {
        const answer = await this.#attempt(messages, tools, requestContext)
        leave(false)
        return answer
      } catch (error) {
        wasRateLimited = error instanceof EndpointError && error.status === 429
        leave(wasRateLimited)
        if (!(error instanceof EndpointError) || error.remedy !== 'retry' || retry === RETRIES) throw error
        const delay = error.retryAfterMs ?? FIRST_RETRY_MS * 2 ** retry * (1 + Math.random() / 2)
        if (delay > LONGEST_RETRY_MS)
          throw new EndpointError(`${error.message} It asks for a wait of ${Math.round(delay / 1000)} s.`, 'fatal')
        this.#options.onRetry?.(
          `${this.id}: ${error.status ?? 'connection lost'}, trying again in ${(delay / 1000).toFixed(1)} s`,
        )
        await sleep(delay, undefined, { signal: requestContext.signal })
      }
    }
  }

  async #attempt(
    messages: BaseMessage[],
    tools: StructuredToolInterface[],
    requestContext: RequestContext,
  ): Promise<{ message: BaseMessage; reply: Reply }> {
    const model = await this.load()
    requestContext.signal.throwIfAborted()
    this.#options.beforeRequest?.()
    const attempt: Attempt = { requestContext }
    // All three chat models take this form. The one for Responses drops any other without a word.
    const options: object =
      tools.length > 0
        ? {
            tools: tools.map((tool) => convertToOpenAITool(tool)),
            strict: this.#settings.strict ?? this.#protocol.strict,
          }
        : {}
    try {
      const message = await currentAttempt.run(attempt, () => model.invoke(messages, options))
      return { message, reply: attempt.reply! }
    } catch (error) {
      requestContext.signal.throwIfAborted()
      throw (
        attempt.failure ??
        new EndpointError(
          `LangChain could not ${attempt.reply ? 'read the reply' : 'build the request'}: ${messageOf(error)}`,
        )
      )
    }
  }

  async #fetch(body: string): Promise<Response> {
    const attempt = currentAttempt.getStore()!
    try {
      return Response.json(await this.#exchange(this.#completeRequest(body, attempt.requestContext), attempt))
    } catch (error) {
      attempt.failure = error
      throw error
    }
  }

  #completeRequest(body: string, { replies }: RequestContext): string {
    const { extraBody, toolChoice, parallelToolCalls } = this.#settings
    if (replies.length === 0 && (extraBody ?? toolChoice ?? parallelToolCalls) === undefined) return body
    const written = fromJson(body) as JsonObject
    const request = {
      ...(this.#protocol.restore?.(written, replies) ?? written),
      ...(written.tools ? this.#protocol.toolFields(this.#settings) : {}),
    }
    return toJson(mergePatch(request as JsonObject, extraBody ?? {}))
  }

  async #exchange(request: string, attempt: Attempt): Promise<JsonObject> {
    const { requestContext } = attempt
    const { url } = this.#transport
    const exchange: Exchange = { url, request, status: null, response: '' }
    requestContext.exchanges.push(exchange)
    const response = await this.#transport.send(request, requestContext)
    await takeTurn()
    Object.assign(exchange, { status: response.status, response: response.text })
    if (response.status >= 300) throw errorOfResponse(response, url, this.#settings.apiKeyEnv)

    const body = parseJson(response.text)
    // The reply's own wrapping takes some levels, and arguments that are too deep are the model's fault.
    if (isDeeperThan(body, 2 * LIMITS.nesting))
      throw new EndpointError(`The reply from ${url} is nested deeper than the limit of ${LIMITS.nesting} levels.`)
    const reader = new CallReader(requestContext.usedIds)
    const read = isObject(body) ? this.#protocol.read(body, reader) : undefined
    if (!read)
      throw new EndpointError(`${response.status} from ${url}, but with no reply in it: ${quoteBody(response.text)}`)
    attempt.reply = { ...read.reply, repairs: reader.repairs }
    requestContext.replies.push(read.mended)
    return read.mended
  }
}
