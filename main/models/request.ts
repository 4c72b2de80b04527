import type { ModelSettings } from '#shared/format/settings'
import { mergePatch, type JsonObject } from '#shared/json'
import { fromJson, markIntegers, toJson, unmarkIntegers } from '#shared/json-text'
import type { Protocol } from './protocols/protocol'
import { tokenLimitFieldOf, withTokenLimitAs } from './protocols/token-limit'

/** A copy that LangChain can write as JSON. `completeRequest` turns its long integers back into digits. */
export function forLangChain<T>(value: T): T {
  return fromJson(markIntegers(toJson(value))) as T
}

/** The request that LangChain wrote, with what it drops or does not know. `replies` are the mended ones so far. */
export function completeRequest(
  body: string,
  settings: ModelSettings,
  protocol: Protocol,
  replies: JsonObject[],
  tokenLimitField = tokenLimitFieldOf(settings),
): string {
  const { extraBody, toolChoice, parallelToolCalls, maxTokens } = settings
  if (replies.length === 0 && (extraBody ?? toolChoice ?? parallelToolCalls ?? maxTokens) === undefined)
    return unmarkIntegers(body)
  const written = fromJson(body) as JsonObject
  const request = {
    ...(protocol.restore?.(written, replies) ?? written),
    ...(written.tools ? protocol.toolFields(settings) : {}),
  } as JsonObject
  const named = protocol.hasTwoTokenLimitFields ? withTokenLimitAs(tokenLimitField, request) : request
  return unmarkIntegers(toJson(mergePatch(named, extraBody ?? {})))
}
