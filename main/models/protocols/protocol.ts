import type { BaseChatModel } from '@langchain/core/language_models/chat_models'
import type { ModelSettings } from '#shared/format/settings'
import { isDeeperThan, isObject, parseJson, type Json, type JsonObject } from '#shared/json'
import { LIMITS } from '#shared/limits'
import { sum } from '#shared/numbers'
import type { Usage } from '#shared/runs/transcript'
import type { RequestedCall } from '../../tools/call'

/** One model turn, the same for every protocol. */
export interface Reply {
  text: string
  calls: RequestedCall[]
  truncated: boolean
  usage?: Usage
  repairs: string[]
}

/** One way of talking to an endpoint. LangChain writes the request; the reply is read here first. */
export interface Protocol {
  path: string
  modelsPath: string
  /** What is sent for `strict` where the model's settings leave it out. */
  strict?: boolean
  headers(key: string | undefined): Record<string, string>
  createModel(settings: ModelSettings, fetch: typeof globalThis.fetch): Promise<BaseChatModel>
  /** `toolChoice` and `parallelToolCalls` as the wire spells them. LangChain drops the first from a Responses request. */
  toolFields(settings: ModelSettings): Record<string, Json | undefined>
  /** `mended` is the reply in a shape that LangChain reads rightly. Undefined where the body holds no reply. */
  read(body: JsonObject, reader: CallReader): { reply: Omit<Reply, 'repairs'>; mended: JsonObject } | undefined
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

/** The SDKs' clients only write the request. These keep their variables, such as `OPENAI_LOG`, from taking effect. */
export const INERT_CLIENT = { baseURL: 'http://127.0.0.1', logLevel: 'off', timeout: 2 ** 31 - 1 } as const

export function bearer(key: string | undefined): Record<string, string> {
  return key ? { authorization: `Bearer ${key}` } : {}
}

export function objectsIn(value: Json | undefined): JsonObject[] {
  return Array.isArray(value) ? value.filter(isObject) : []
}

export function textIn(value: Json | undefined): string {
  return typeof value === 'string' ? value : ''
}

export function usageIn(usage: Json | undefined, inputKeys: string[], outputKey: string): Usage | undefined {
  if (!isObject(usage)) return undefined
  const tokens = (key: string): number => (Number.isSafeInteger(usage[key]) ? Math.max(0, Number(usage[key])) : 0)
  return { input: sum(inputKeys.map(tokens)), output: tokens(outputKey) }
}

/** Reads the calls of one reply, mending what servers get wrong and noting each repair. */
export class CallReader {
  readonly repairs: string[] = []
  #usedIds: Set<string>

  constructor(usedIds: Set<string>) {
    this.#usedIds = usedIds
  }

  read(id: Json | undefined, name: Json | undefined, args: Json | undefined, due: 'text' | 'object'): RequestedCall {
    const toolName = textIn(name) || '(no name)'
    return { id: this.#uniqueId(textIn(id), toolName), name: toolName, ...this.#arguments(args, toolName, due) }
  }

  #uniqueId(id: string, name: string): string {
    const isSound = id !== '' && !this.#usedIds.has(id)
    const unique = isSound ? id : mintId(this.#usedIds)
    if (!isSound)
      this.repairs.push(
        `The call of \`${name}\` had ${id ? 'an ID that was already used' : 'no ID'}, and was given one.`,
      )
    this.#usedIds.add(unique)
    return unique
  }

  #arguments(sent: Json | undefined, name: string, due: 'text' | 'object'): Pick<RequestedCall, 'args' | 'malformed'> {
    const repaired = (how: string, args: JsonObject): { args: JsonObject } => {
      this.repairs.push(`The arguments of \`${name}\` ${how}.`)
      return { args }
    }
    if (sent === undefined || sent === null || (typeof sent === 'string' && ['', 'null'].includes(sent.trim()))) {
      return repaired('were empty, and were read as {}', {})
    }
    const once = typeof sent === 'string' ? parseJson(sent) : sent
    const args = typeof once === 'string' ? parseJson(once) : once
    if (isDeeperThan(args, LIMITS.nesting))
      return { args: {}, malformed: `(nested deeper than the limit of ${LIMITS.nesting} levels)` }
    if (!isObject(args)) return { args: {}, malformed: typeof sent === 'string' ? sent : JSON.stringify(sent) }
    if (typeof once === 'string') return repaired('were encoded twice', args)
    const came = typeof sent === 'string' ? 'text' : 'object'
    return came === due
      ? { args }
      : repaired(
          came === 'text' ? 'came as JSON text instead of an object' : 'came as an object instead of JSON text',
          args,
        )
  }
}

/** Nine letters and digits, the one shape that every server takes. Counted, not random, so that recordings replay. */
export function mintId(used: Set<string>): string {
  for (let number = used.size + 1; ; number++) {
    const id = `call${String(number).padStart(5, '0')}`
    if (!used.has(id)) return id
  }
}
