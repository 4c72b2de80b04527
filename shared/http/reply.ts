import type { HttpBody } from '../format/tool'
import { asText, isDeeperThan, isObject, own, parseJson, type Json, type JsonObject } from '../json'
import { LIMITS } from '../limits'
import { clip } from '../text'
import { lookUp } from './request'

export const DEFAULT_HTTP_ERRORS = {
  timeout: 'The service did not answer in time. Try again later.',
  '404': 'The service found nothing at that address (404).',
  '429': 'The service is limiting requests (429). Wait before trying again.',
  empty: 'The service returned no results.',
  default: 'The service failed ({{status}}).',
}

function fillText(template: string, valueOf: (name: string) => Json | undefined): string {
  return template.replace(/\{\{\s*([^{}]+?)\s*\}\}/g, (_, name: string) => asText(valueOf(name) ?? ''))
}

/**
 * The message for a failure: a status code, `timeout`, `empty`, or `no connection`. The user's own message for it
 * comes first, then the user's `default`, then ours. It may hold `{{status}}` and `{{args.KEY}}`.
 */
export function failureTemplate({ errors }: HttpBody, failure: string): string {
  return own(errors, failure) || errors?.default || (own(DEFAULT_HTTP_ERRORS, failure) ?? DEFAULT_HTTP_ERRORS.default)
}

export function failureMessage(http: HttpBody, failure: string, args: JsonObject): string {
  return fillText(failureTemplate(http, failure), (name) => lookUp({ status: failure, args }, name))
}

/** What the model gets for a reply. */
export function outcomeOfReply(
  http: HttpBody,
  status: number,
  text: string,
  args: JsonObject,
): { result: Json } | { error: string } {
  if (status >= 300) return { error: failureMessage(http, String(status), args) }
  // "No content" is how a service confirms a change. It is an empty result only where content was wanted.
  if (status === 204 && !http.pick && http.errors?.empty === undefined) return { result: 'ok' }
  if (isDeeperThan(parseJson(text), LIMITS.nesting))
    return { error: `The result is nested deeper than the limit of ${LIMITS.nesting} levels.` }
  const result = shapeReply(http, text, args)
  return result === undefined ? { error: failureMessage(http, 'empty', args) } : { result }
}

/** Undefined where the reply is empty. */
function shapeReply({ pick, template, maxChars }: HttpBody, text: string, args: JsonObject): Json | undefined {
  const parsed = parseJson(text)
  const whole = parsed === undefined ? text : parsed
  const picked = pick ? lookUp(whole, pick) : whole
  if (picked === undefined || isEmpty(picked)) return undefined
  const format = (item: Json, index: number): string =>
    fillText(template!, (name) => lookUp(item, name) ?? lookUp({ args, item, index: index + 1 }, name))
  const shaped = template ? (Array.isArray(picked) ? picked : [picked]).map(format).join('\n') : picked
  return maxChars !== undefined && asText(shaped).length > maxChars ? clip(asText(shaped), maxChars) : shaped
}

function isEmpty(value: Json): boolean {
  if (typeof value === 'string') return value.trim() === ''
  return value === null || ((Array.isArray(value) || isObject(value)) && Object.keys(value).length === 0)
}
