import type { HttpBody, Tool } from '../format/tool'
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

/** A model that is told to try again would pay twice. */
const WRITE_TIMEOUT =
  'The service did not answer in time, and may have carried the request out. Check before sending it again.'
const MOST_ERROR_CHARACTERS = 1000

export interface HttpReply {
  status: number
  text: string
  /** The `Retry-After` header. */
  retryAfter?: string
}

type HttpTool = Pick<Tool, 'http' | 'effects'>

function isWrite({ http, effects }: HttpTool): boolean {
  return effects ? effects === 'write' : !/^(GET|HEAD|OPTIONS)$/i.test(http!.method ?? 'GET')
}

function fillText(template: string, valueOf: (name: string) => Json | undefined): string {
  return template.replace(/\{\{\s*([^{}]+?)\s*\}\}/g, (_, name: string) => asText(valueOf(name) ?? ''))
}

/**
 * The message for a failure: a status code, `timeout`, `empty`, or `no connection`. The user's own message for it
 * comes first, then that for its range such as `4XX`, then the user's `default`, then ours.
 */
export function failureTemplate(tool: HttpTool, failure: string): string {
  const { errors } = tool.http!
  const standard = failure === 'timeout' && isWrite(tool) ? WRITE_TIMEOUT : own(DEFAULT_HTTP_ERRORS, failure)
  const written = own(errors, failure) || own(errors, `${failure[0]}XX`) || errors?.default
  return written || (standard ?? DEFAULT_HTTP_ERRORS.default)
}

export function failureMessage(tool: HttpTool, failure: string, args: JsonObject, reply?: HttpReply): string {
  const { text = '', retryAfter = '' } = reply ?? {}
  const parsed = parseJson(text)
  const body = parsed === undefined || isDeeperThan(parsed, LIMITS.nesting) ? withoutMarkup(text) : parsed
  const short = (value: Json | undefined): string => clip(asText(value ?? ''), MOST_ERROR_CHARACTERS)
  const message = fillText(failureTemplate(tool, failure), (name) => {
    const value = lookUp({ status: failure, args, retryAfter, body }, name)
    return name.startsWith('body') ? short(value) : value
  })
  if (!tool.http!.serviceErrors) return message
  const said = isEmpty(body) ? '' : `\nThe service said: ${short(body)}`
  return message + said + (retryAfter && `\nRetry-After: ${retryAfter}${/^\d+$/.test(retryAfter) ? ' seconds' : ''}`)
}

/** A gateway's error page is mostly markup. */
function withoutMarkup(text: string): string {
  if (!/^\s*<(!doctype html|html)/i.test(text)) return text.trim()
  return text
    .slice(0, 50_000)
    .replace(/<(style|script)\b[^]*?<\/\1>|<[^<>]*>/gi, ' ')
    .replace(/\s+/g, ' ')
    .trim()
}

/** What the model gets for a reply. */
export function outcomeOfReply(
  tool: HttpTool,
  reply: HttpReply,
  args: JsonObject,
): { result: Json } | { error: string } {
  const { status, text } = reply
  const { method = 'GET', pick, errors } = tool.http!
  if (status === 303 && isWrite(tool)) return { result: 'ok' }
  if (status >= 300) return { error: failureMessage(tool, String(status), args, reply) }
  const parsed = parseJson(text)
  if (isDeeperThan(parsed, LIMITS.nesting))
    return { error: `The result is nested deeper than the limit of ${LIMITS.nesting} levels.` }
  const whole = parsed === undefined ? text : parsed
  const picked = pick ? lookUp(whole, pick) : whole
  if (picked !== undefined && !isEmpty(picked)) return { result: shape(tool.http!, picked, args) }

  // No content is how a service confirms a change. It is a failure only where content was wanted.
  const isDone =
    status === 201 ||
    status === 202 ||
    (isWrite(tool) && (isEmpty(whole) || errors?.empty === undefined)) ||
    ((status === 204 || /^(HEAD|OPTIONS)$/i.test(method)) && !pick && errors?.empty === undefined)
  if (!isDone) return { error: failureMessage(tool, 'empty', args) }
  // A search may be a POST too, and to that `[]` says more.
  return { result: Array.isArray(picked) && status === 200 ? picked : 'ok' }
}

function shape({ template, maxChars }: HttpBody, picked: Json, args: JsonObject): Json {
  const format = (item: Json, index: number): string =>
    fillText(template!, (name) => lookUp(item, name) ?? lookUp({ args, item, index: index + 1 }, name))
  const shaped = template ? (Array.isArray(picked) ? picked : [picked]).map(format).join('\n') : picked
  return maxChars !== undefined && asText(shaped).length > maxChars ? clip(asText(shaped), maxChars) : shaped
}

function isEmpty(value: Json): boolean {
  if (typeof value === 'string') return value.trim() === ''
  return value === null || ((Array.isArray(value) || isObject(value)) && Object.keys(value).length === 0)
}
