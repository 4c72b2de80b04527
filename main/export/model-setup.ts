import type { ModelSettings } from '#shared/format/settings'
import { unlessEmpty, type JsonObject } from '#shared/json'
import { fromJson, toJson } from '#shared/json-text'
import { protocolOf } from '../models/protocols/protocols'

/** Without a key of its own, LangChain would send OPENAI_API_KEY to whatever endpoint this is. */
export const NO_KEY = 'none'

/** The options that Callsheet sends with the tools. */
export function toolOptionsOf(model: ModelSettings): JsonObject | undefined {
  // LangChain takes the choice of tool in Chat Completions' spelling for Responses too.
  const { toolFields } = protocolOf(model.provider === 'anthropic' ? model : { ...model, provider: 'openai' })
  const given = { ...toolFields(model), strict: model.strict ?? protocolOf(model).strict }
  const options = fromJson(toJson(given)) as JsonObject
  return unlessEmpty(options)
}

/** The base URL as the providers' SDKs take it: they add the path themselves, and take a query apart. */
export function baseOf({ provider = 'openai', baseUrl }: ModelSettings): { url?: string; query?: JsonObject } {
  if (!baseUrl) return {}
  const { origin, pathname, searchParams } = new URL(baseUrl)
  const ending = provider === 'anthropic' ? /(\/v1(\/messages)?)?\/*$/ : /(\/chat\/completions|\/responses)?\/*$/
  return {
    url: origin + pathname.replace(ending, ''),
    query: searchParams.size > 0 ? Object.fromEntries(searchParams) : undefined,
  }
}
