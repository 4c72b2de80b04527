import { maskSecrets, requireEnv } from './env.js'
import { asText, clip, fromText, get, isObject, type JsonObject } from './json.js'
import { DEFAULT_TIMEOUT_MS } from './timeout.js'

/** A request, and what to make of its reply. Values may hold `{{args.KEY}}` and `{{env.NAME}}`. */
export interface Endpoint {
  method?: string
  url: string
  query?: JsonObject
  headers?: JsonObject
  body?: unknown
  /** Trims the arguments that are text. */
  trim?: boolean
  /** Bounds the arguments that are numbers. */
  clamp?: Record<string, { min?: number; max?: number }>
  /** The part of the reply to keep, such as `data.items[0]`. */
  pick?: string
  /** Turns each item into a line. */
  template?: string
  maxChars?: number
  cacheSeconds?: number
  /** Messages for the model, by status, `timeout`, `empty` or `default`. */
  errors?: Record<string, string>
}

interface Request {
  method: string
  url: string
  headers: Record<string, string>
  body?: string
}

interface Reply {
  status: number
  text: string
}

const PLACEHOLDER = /\{\{\s*(args|env)\.([^{}]+?)\s*\}\}/g
const MOST_REDIRECTS = 5
const MESSAGES: Record<string, string> = {
  404: 'The service found nothing at that address (404).',
  429: 'The service is limiting requests (429). Wait before trying again.',
  timeout: 'The service did not answer in time. Try again later.',
  empty: 'The service returned no results.',
}

const cache = new Map<string, { reply: Reply; expires: number }>()

export async function callEndpoint(endpoint: Endpoint, input: object, timeoutMs = DEFAULT_TIMEOUT_MS): Promise<string> {
  const args = prepare(endpoint, input)
  const request = toRequest(endpoint, args)
  const failure = (status: string): Error => {
    const message = endpoint.errors?.[status] || endpoint.errors?.default || MESSAGES[status]
    return new Error(render(message ?? 'The service failed ({{status}}).', { status, args }))
  }

  for (const [key, { expires }] of cache) if (expires <= Date.now()) cache.delete(key)
  const key = JSON.stringify([request, endpoint.cacheSeconds])
  let reply = cache.get(key)?.reply
  if (!reply) {
    const signal = AbortSignal.timeout(timeoutMs)
    reply = await send(request, signal).catch(() => undefined)
    if (!reply) throw failure(signal.aborted ? 'timeout' : 'no connection')
    if (reply.status >= 300) throw failure(String(reply.status))
    if (endpoint.cacheSeconds) cache.set(key, { reply, expires: Date.now() + endpoint.cacheSeconds * 1000 })
  }

  const { pick, template, maxChars = Infinity } = endpoint
  // "No content" confirms a change. It is an empty result only where content was wanted.
  if (reply.status === 204 && !pick && endpoint.errors?.empty === undefined) return 'ok'
  const picked = pick ? lookUp(fromText(reply.text), pick) : fromText(reply.text)
  if (isEmpty(picked)) throw failure('empty')
  const lines =
    template && [picked].flat().map((item, index) => render(template, item, { args, item, index: index + 1 }))
  return maskSecrets(clip(lines ? lines.join('\n') : asText(picked), maxChars))
}

function prepare({ trim, clamp }: Endpoint, args: object): JsonObject {
  const entries = Object.entries(args).map(([key, value]) => {
    if (typeof value === 'string' && trim) return [key, value.trim()]
    const bounds = clamp?.[key]
    if (typeof value !== 'number' || !bounds) return [key, value]
    return [key, Math.min(bounds.max ?? Infinity, Math.max(bounds.min ?? -Infinity, value))]
  })
  return Object.fromEntries(entries)
}

function toRequest(endpoint: Endpoint, args: JsonObject): Request {
  const url = fillUrl(endpoint.url, args).replace(/#.*/s, '')
  if (!/^https?:\/\/[^/]/i.test(url))
    throw new Error(`The tool's URL, ${endpoint.url}, is not an http or https address.`)
  const query = toPairs(fill(endpoint.query ?? {}, args) as JsonObject)
  const content = fill(endpoint.body, args)
  const headers: Request['headers'] = content === undefined ? {} : { 'content-type': 'application/json' }
  for (const [name, value] of Object.entries(fill(endpoint.headers ?? {}, args) as JsonObject)) {
    // A header can carry neither a line break nor text beyond ASCII.
    headers[name.toLowerCase()] = asText(value).replace(/[^ -~]+/g, encodeURIComponent)
  }
  const isForm = isObject(content) && headers['content-type']?.startsWith('application/x-www-form-urlencoded')
  const isText = typeof content === 'string' && headers['content-type']?.startsWith('text/plain')
  return {
    method: endpoint.method?.toUpperCase() ?? 'GET',
    url: query ? url + (url.includes('?') ? '&' : '?') + query : url,
    headers,
    body: isForm ? toPairs(content) : isText ? content : JSON.stringify(content),
  }
}

/** As a query or a form has them: a list repeats its key, and null is left out. */
function toPairs(values: JsonObject): string {
  const pairs = Object.entries(values).flatMap(([key, value]) =>
    [value]
      .flat()
      .filter((item) => item !== null)
      .map((item) => [key, asText(item)]),
  )
  return pairs.map((pair) => pair.map(encodeURIComponent).join('=')).join('&')
}

/** A value that is one placeholder keeps the argument's type, and is left out where the argument is. */
function fill(template: unknown, args: JsonObject): unknown {
  if (Array.isArray(template)) return template.map((item) => fill(item, args)).filter((item) => item !== undefined)
  if (isObject(template)) {
    const entries = Object.entries(template).map(([key, item]) => [key, fill(item, args)])
    return Object.fromEntries(entries.filter(([, item]) => item !== undefined))
  }
  if (typeof template !== 'string') return template
  const [whole, source = '', name = ''] = [...template.matchAll(PLACEHOLDER)][0] ?? []
  if (whole === template) return valueOf(source, name, args)
  return template.replace(PLACEHOLDER, (_, source, name) => asText(valueOf(source, name, args) ?? ''))
}

/** An argument can change neither the host nor the shape of the path. */
function fillUrl(template: string, args: JsonObject): string {
  let url = ''
  let end = 0
  for (const { 0: whole, 1: source = '', 2: name = '', index } of template.matchAll(PLACEHOLDER)) {
    url += template.slice(end, index)
    end = index + whole.length
    const value = asText(valueOf(source, name, args) ?? '')
    const isInHost = !/^https?:\/\/[^/?#]+[/?]/i.test(url)
    if (source === 'args' && isInHost) {
      throw new Error(`The argument \`${name}\` stands in the URL's host, where only fixed text and secrets may.`)
    }
    if (source === 'args' && !url.includes('?') && ['', '.', '..'].includes(value)) {
      throw new Error(`The argument \`${name}\` cannot be "${value}".`)
    }
    url += isInHost ? value : encodeURIComponent(value)
  }
  return url + template.slice(end)
}

/** Follows a GET's redirects on the same origin only, since its headers may hold a secret. */
async function send(request: Request, signal: AbortSignal, hops = 0): Promise<Reply> {
  const { url, ...init } = request
  const response = await fetch(url, { ...init, signal, redirect: 'manual' })
  const reply = { status: response.status, text: maskSecrets(await response.text()) }
  const location = response.headers.get('location')
  if (!location || request.method !== 'GET' || Math.floor(reply.status / 100) !== 3) return reply
  const next = new URL(location, url)
  const mayFollow = hops < MOST_REDIRECTS && next.origin === new URL(url).origin
  return mayFollow ? send({ ...request, url: next.href }, signal, hops + 1) : reply
}

function valueOf(source: string, name: string, args: JsonObject): unknown {
  return source === 'env' ? requireEnv(name) : lookUp(args, name)
}

/** The value at `a.b[0].c`. A key that itself holds a dot comes first. */
function lookUp(root: unknown, path: string): unknown {
  const keys: string[] =
    isObject(root) && Object.hasOwn(root, path) ? [path] : (path.replace(/^\$(?=[.[])/, '').match(/[^.[\]]+/g) ?? [])
  return keys.reduce(get, root)
}

/** Fills each `{{name}}` from the first of two scopes that has it. */
function render(template: string, scope: unknown, outer?: unknown): string {
  return template.replace(/\{\{\s*([^{}]+?)\s*\}\}/g, (_, name) =>
    asText(lookUp(scope, name) ?? lookUp(outer, name) ?? ''),
  )
}

function isEmpty(value: unknown): boolean {
  if (value === undefined || value === null) return true
  return typeof value === 'object' ? Object.keys(value).length === 0 : String(value).trim() === ''
}
