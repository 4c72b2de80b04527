import type { ModelSettings } from '#shared/format/settings'
import { isObject, mergePatch, type Json, type JsonObject } from '#shared/json'
import { fromJson, markIntegers, toJson, unmarkIntegers } from '#shared/json-text'
import type { Protocol } from './protocols/protocol'
import { tokenLimitFieldOf, withTokenLimitAs } from './protocols/token-limit'

/** A copy that LangChain can write as JSON. `completeRequest` turns its long integers back into digits. */
export function forLangChain<T>(value: T): T {
  return fromJson(markIntegers(toJson(value))) as T
}

/** The request that LangChain wrote, with what it drops or does not know. `replies` are the mended ones so far. */
export function completeRequest(
  body: JsonObject,
  settings: ModelSettings,
  protocol: Protocol,
  replies: JsonObject[],
  tokenLimitField = tokenLimitFieldOf(settings),
): string {
  const { extraBody, toolChoice, parallelToolCalls, maxTokens } = settings
  const addition = extraBody ?? toolChoice ?? parallelToolCalls ?? maxTokens ?? protocol.markForCache
  if (replies.length === 0 && addition === undefined) return unmarkIntegers(toJson(body))
  const written = withoutUnset(body) as JsonObject
  const request = {
    ...(protocol.restore?.(written, replies) ?? written),
    ...(written.tools ? protocol.toolFields(settings) : {}),
  } as JsonObject
  const named = protocol.hasTwoTokenLimitFields ? withTokenLimitAs(tokenLimitField, request) : request
  const patched = mergePatch(named, extraBody ?? {}) as JsonObject
  return unmarkIntegers(toJson(protocol.markForCache?.(patched) ?? patched))
}

/** LangChain lists the fields that it leaves unset. A round trip through text would drop them too, but copy every result. */
function withoutUnset(value: Json): Json {
  if (Array.isArray(value)) return value.map(withoutUnset)
  if (!isObject(value)) return value
  const fields = Object.entries(value).flatMap(([key, item]) => (item === undefined ? [] : [[key, withoutUnset(item)]]))
  return Object.fromEntries(fields) as JsonObject
}

/** The request with its reply held to a schema. What the model's own `extraBody` says of that comes first. */
export function holdReply(request: string, schema: JsonObject, protocol: Protocol): string {
  const written = fromJson(request) as JsonObject
  const fields = Object.entries(protocol.replyFields(schema, isStrict(schema))).map(([name, field]) => {
    const own = written[name]
    return [name, isObject(field) && isObject(own) && !own.type ? { ...field, ...own } : (own ?? field)]
  })
  return toJson({ ...written, ...Object.fromEntries(fields) })
}

/** True where every value has a type, and every object is closed and requires all its properties. */
function isStrict(schema: Json | undefined): boolean {
  if (!isObject(schema)) return false
  const { type, anyOf, items, properties, required, additionalProperties } = schema
  if (Array.isArray(anyOf)) return anyOf.every(isStrict)
  if (type !== 'object') return type === 'array' ? isStrict(items) : type !== undefined
  const fields = Object.entries(isObject(properties) ? properties : {})
  const isRequired = (name: string): boolean => Array.isArray(required) && required.includes(name)
  return additionalProperties === false && fields.every(([name, field]) => isRequired(name) && isStrict(field))
}
