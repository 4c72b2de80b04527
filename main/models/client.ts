import type { BaseChatModel } from '@langchain/core/language_models/chat_models'
import { AIMessage, type BaseMessage } from '@langchain/core/messages'
import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf } from '#shared/errors'
import type { ModelSettings } from '#shared/format/settings'
import type { Definition } from '#shared/format/tool'
import { hideKeysInRequest } from '#shared/format/typed-keys'
import { own, type JsonObject } from '#shared/json'
import { memoize } from '#shared/maps'
import { addUsage, type Exchange } from '#shared/runs/transcript'
import { dropLangChainSwitches } from '../system/langchain-switches'
import { yieldInOrder } from '../system/pacing'
import type { ProjectContext } from '../project/context'
import type { RequestContext } from './request-context'
import { refuseDroppedContext } from './dropped-context'
import { EndpointError, NO_QUOTA } from './endpoint-error'
import type { LocalModels } from './local/local-models'
import { LocalTransport } from './local/transport'
import { invokeThrough, type Protocol, type Reply } from './protocols/protocol'
import { protocolOf } from './protocols/protocols'
import { tokenLimitFieldAfter, tokenLimitFieldOf, type TokenLimitField } from './protocols/token-limit'
import { readReply } from './reply'
import { completeRequest, forLangChain, holdReply } from './request'
import { STAND_INS } from './stand-ins'
import { Throttle } from './throttle'
import { Endpoint, type Transport } from './transport'

/** The waits double, so seven of them outlast a minute. */
const RETRIES: Record<EndpointError['remedy'], number> = {
  retry: 2,
  'retry-then-stop': 2,
  'retry-for-a-minute': 7,
  fatal: 0,
  none: 0,
}
const FIRST_RETRY_MS = 500
const LONGEST_RETRY_MS = 120_000

const sendable = memoize(({ name, description, parameters }: Definition) =>
  forLangChain({ name, description, parameters }),
)

dropLangChainSwitches(process.env)

type ModelContext = ProjectContext & { readonly localModels: LocalModels }

interface ClientOptions {
  concurrency?: number
  /** Called before every request, retries included. It may throw to refuse. */
  beforeRequest?: () => void
  /** Told, in a sentence, why the client is waiting. */
  onRetry?: (notice: string) => void
  /** Stands between the client and the endpoint, to record or replay. `connect` checks trust and looks up the key. */
  intercept?: (connect: () => Transport) => Transport
}

/** What one request came to. LangChain gets only a part of it, so it travels beside the call. */
interface Attempt {
  requestContext: RequestContext
  tokenLimitField: TokenLimitField
  replySchema?: JsonObject
  exchange?: Exchange
  reply?: Reply
  failure?: unknown
}

interface Answer {
  message: BaseMessage
  reply: Reply
}

/** A LangChain chat model whose wire is ours: every exchange is kept, and every reply is mended before LangChain reads it. */
export class ModelClient {
  readonly id: string
  #settings: ModelSettings
  #protocol: Protocol
  #transport: Transport
  #options: ClientOptions
  #throttle: Throttle
  #tokenLimitField: TokenLimitField
  #takesSchemas = true
  #model: Promise<BaseChatModel> | undefined

  /** Throws where the folder is not trusted or the key or the model's file is missing, before anything is sent. */
  constructor(context: ModelContext, id: string, settings: ModelSettings, options: ClientOptions = {}) {
    this.id = id
    this.#settings = settings
    this.#protocol = protocolOf(settings)
    this.#options = options
    this.#throttle = new Throttle(options.concurrency ?? 1)
    this.#tokenLimitField = tokenLimitFieldOf(settings)
    const connect = (): Transport => {
      context.requireTrust(`send requests to the model \`${id}\``)
      if (settings.provider === 'local') return new LocalTransport(settings, context.localModels, context.dir)
      return new Endpoint(settings, this.#protocol, context.secrets)
    }
    this.#transport = own(STAND_INS, id) ?? options.intercept?.(connect) ?? connect()
  }

  get isStrict(): boolean {
    return this.#settings.strict === true
  }

  /** Loads the provider's package. Callers that time a turn do this first, so that it is not counted as the model's. */
  load(): Promise<BaseChatModel> {
    return (this.#model ??= this.#protocol.createModel(this.#settings))
  }

  /** One model turn. Rejects with an `EndpointError` where there is no usable reply after the retries. */
  async ask(messages: BaseMessage[], tools: Definition[], requestContext: RequestContext): Promise<Answer> {
    let goesAlone = false
    for (let retry = 0; ; retry++) {
      const leave = await this.#throttle.enter(goesAlone)
      try {
        const answer = await this.#attempt(messages, tools, requestContext)
        leave(false)
        return answer
      } catch (error) {
        const wasRateLimited = error instanceof EndpointError && error.status === 429
        leave(wasRateLimited)
        if (!(error instanceof EndpointError)) throw error
        const retries = RETRIES[error.remedy]
        if (retry >= retries)
          throw error.remedy.startsWith('retry-') ? new EndpointError(`${error.message} ${NO_QUOTA}`, 'fatal') : error
        // The last try goes alone, so that no trial is lost to the run's own haste.
        goesAlone = wasRateLimited && retry + 1 === retries
        const delay = error.retryAfterMs ?? FIRST_RETRY_MS * 2 ** retry * (1 + Math.random() / 2)
        if (delay > LONGEST_RETRY_MS)
          throw new EndpointError(`${error.message} It asks for a wait of ${Math.round(delay / 1000)} s.`, 'fatal')
        this.#options.onRetry?.(
          `${this.id}: ${error.status ?? 'no reply'}, trying again in ${(delay / 1000).toFixed(1)} s`,
        )
        await sleep(delay, undefined, { signal: requestContext.signal })
      }
    }
  }

  async #attempt(
    messages: BaseMessage[],
    tools: Definition[],
    requestContext: RequestContext,
    mayRename = this.#protocol.hasTwoTokenLimitFields && this.#settings.maxTokens !== undefined,
  ): Promise<Answer> {
    const model = await this.load()
    requestContext.signal.throwIfAborted()
    this.#options.beforeRequest?.()
    const replySchema = this.#takesSchemas ? requestContext.replySchema : undefined
    const attempt: Attempt = { requestContext, tokenLimitField: this.#tokenLimitField, replySchema }
    // All three chat models take this form. The one for Responses drops any other without a word.
    const options: object =
      tools.length > 0
        ? {
            tools: tools.map((tool) => ({ type: 'function', function: { ...sendable(tool) } })),
            strict: this.#settings.strict ?? this.#protocol.strict,
          }
        : {}
    let message: BaseMessage
    try {
      message = await invokeThrough(model, messages, options, (body) => this.#send(body, attempt))
    } catch (error) {
      requestContext.signal.throwIfAborted()
      const { reply, exchange, failure, tokenLimitField } = attempt
      if (reply?.unparsedCall) return { message: new AIMessage(''), reply }
      const isRefused = [400, 422].includes(exchange?.status ?? 0)
      const renamed = isRefused && mayRename && tokenLimitFieldAfter(tokenLimitField, exchange!.response)
      if (renamed) {
        this.#tokenLimitField = renamed
        return this.#attempt(messages, tools, requestContext, false)
      }
      // Servers word this refusal in many ways, so the same request without the schema is what tells.
      if (replySchema && (isRefused || exchange?.status === 500)) {
        const answer = await this.#attempt(messages, tools, { ...requestContext, replySchema: undefined }, mayRename)
        if (isRefused) this.#takesSchemas = false
        return answer
      }
      throw (
        failure ??
        new EndpointError(`LangChain could not ${reply ? 'read the reply' : 'build the request'}: ${messageOf(error)}`)
      )
    }
    const reply = attempt.reply!
    const { toolChoice } = this.#settings
    // Some servers leave out the tools that may not be called.
    const shown = ['auto', 'required', 'any'].includes(toolChoice ?? 'auto') ? tools : []
    refuseDroppedContext({ messages, tools: shown, exchange: attempt.exchange! }, reply.usage?.input, requestContext)
    if (tools.length > 0 && !obeys(reply, toolChoice)) reply.ignoredToolChoice = true
    return { message, reply }
  }

  async #send(body: JsonObject, attempt: Attempt): Promise<JsonObject> {
    const { requestContext, tokenLimitField, replySchema } = attempt
    const { replies, exchanges, usedIds, usage } = requestContext
    const { url } = this.#transport
    const protocol = this.#protocol
    try {
      const completed = completeRequest(body, this.#settings, protocol, replies, tokenLimitField)
      const request = replySchema ? holdReply(completed, replySchema, protocol) : completed
      exchanges.push(
        (attempt.exchange = { url, request: hideKeysInRequest(request, this.#settings), status: null, response: '' }),
      )
      const response = await this.#transport.send(request, requestContext)
      await yieldInOrder()
      Object.assign(attempt.exchange, { status: response.status, response: response.text })
      const { reply, mended } = readReply(response, { url, protocol, keyName: this.#settings.apiKeyEnv, usedIds })
      attempt.reply = reply
      if (!mended) throw new Error('There is nothing for LangChain to read.')
      replies.push(mended)
      return forLangChain(mended)
    } catch (error) {
      attempt.failure = error
      throw error
    } finally {
      const spent = attempt.failure instanceof EndpointError ? attempt.failure.usage : attempt.reply?.usage
      addUsage(usage, spent)
    }
  }
}

function obeys({ calls }: Reply, toolChoice = 'auto'): boolean {
  if (toolChoice === 'auto') return true
  if (toolChoice === 'none') return calls.length === 0
  return calls.some(({ name }) => ['required', 'any', name].includes(toolChoice))
}
