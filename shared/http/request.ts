import type { HttpBody } from '../format/tool'
import { asText, isObject, mapValues, own, valueAt, type Json, type JsonObject } from '../json'
import { toJson } from '../json-text'

export interface BuiltRequest {
  method: string
  url: string
  headers: Record<string, string>
  body?: string
}

const PLACEHOLDER = /\{\{\s*(args|env)\.([^{}]+?)\s*\}\}/g
const ONLY_PLACEHOLDER = new RegExp(`^${PLACEHOLDER.source}$`)

/** The value at `a.b[0].c`, or at `$.a.b[0].c` as JSONPath writes it. A key that itself holds a dot is tried first. */
export function lookUp(root: Json | undefined, path: string): Json | undefined {
  const direct = isObject(root) ? own(root, path) : undefined
  return direct === undefined ? valueAt(root, path.replace(/^\$(?=[.[])/, '').match(/[^.[\]]+/g) ?? []) : direct
}

/** The path in each `{{args.PATH}}`, at any depth. */
export function placeholdersIn(template: Json): string[] {
  const found = Array.from(toJson(template).matchAll(PLACEHOLDER))
  return [...new Set(found.filter(([, source]) => source === 'args').map((match) => match[2]!))]
}

/** Applies `trim` and `clamp` to the top-level arguments. */
export function prepareArguments({ trim, clamp }: HttpBody, args: JsonObject): JsonObject {
  return mapValues(args, (value, key) => {
    if (typeof value === 'string') return trim ? value.trim() : value
    const { min = -Infinity, max = Infinity } = own(clamp, key) ?? {}
    return typeof value === 'number' ? Math.min(max, Math.max(min, value)) : value
  })
}

/**
 * Fills the placeholders, each encoded for its place and in one pass, so that an argument cannot change the host,
 * the shape of the path or another header, nor name a secret. A value that is one placeholder keeps the argument's
 * type, and is left out where the argument is.
 */
export function buildRequest(http: HttpBody, args: JsonObject, secret: (name: string) => string): BuiltRequest {
  const resolve = (source: string, name: string): Json | undefined =>
    source === 'env' ? secret(name) : lookUp(args, name)
  const fill = (template: Json): Json | undefined => {
    if (Array.isArray(template)) return template.map(fill).filter((item) => item !== undefined)
    if (isObject(template)) return Object.fromEntries(filledEntries(template))
    if (typeof template !== 'string') return template
    const only = ONLY_PLACEHOLDER.exec(template)
    if (only) return resolve(only[1]!, only[2]!)
    return template.replace(PLACEHOLDER, (_, source: string, name: string) => asText(resolve(source, name) ?? ''))
  }
  const filledEntries = (templates: JsonObject = {}): [string, Json][] =>
    Object.entries(templates).flatMap(([key, template]): [string, Json][] => {
      const value = fill(template)
      return value === undefined ? [] : [[key, value]]
    })

  const headers = Object.fromEntries(
    filledEntries(http.headers).map(([name, value]) => [name.toLowerCase(), headerValue(asText(value))]),
  )
  const content = http.body === undefined ? undefined : fill(http.body)
  if (content !== undefined) headers['content-type'] ??= 'application/json'
  const isForm = isObject(content) && headers['content-type']!.startsWith('application/x-www-form-urlencoded')
  const isText = typeof content === 'string' && headers['content-type']!.startsWith('text/plain')
  const body = isForm ? encodePairs(Object.entries(content)) : isText ? content : toJson(content)

  const [url = ''] = fillUrl(http.url, resolve).split('#')
  if (!/^https?:\/\/[^/]/i.test(url)) throw new Error(`The tool's URL, ${http.url}, is not an http or https address.`)
  const query = encodePairs(filledEntries(http.query))
  return {
    method: (http.method ?? 'GET').toUpperCase(),
    url: query ? `${url}${url.includes('?') ? '&' : '?'}${query}` : url,
    headers,
    body,
  }
}

/** A list repeats its key, and null is left out. */
function encodePairs(entries: [string, Json][]): string {
  return entries
    .flatMap(([key, value]) =>
      [value]
        .flat()
        .flatMap((item) => (item === null ? [] : [`${encodeURIComponent(key)}=${encodeURIComponent(asText(item))}`])),
    )
    .join('&')
}

/** A header cannot carry line breaks or text beyond ASCII, so those are percent-encoded. */
function headerValue(text: string): string {
  return text.replace(/[^ -~]+/g, encodeURIComponent)
}

function fillUrl(template: string, resolve: (source: string, name: string) => Json | undefined): string {
  let url = ''
  for (const [text] of template.matchAll(new RegExp(`${PLACEHOLDER.source}|.`, 'gs'))) {
    const [, source, name = ''] = ONLY_PLACEHOLDER.exec(text) ?? []
    if (!source) {
      url += text
      continue
    }
    const value = asText(resolve(source, name) ?? '')
    const isPastHost = /^https?:\/\/[^/?#]+[/?]/i.test(url)
    if (source === 'args' && !isPastHost)
      throw new Error(`The argument \`${name}\` stands in the URL's host, where only fixed text and secrets may.`)
    if (source === 'args' && !url.includes('?') && /^\.{0,2}$/.test(value))
      throw new Error(`The argument \`${name}\` cannot be ${toJson(value)}.`)
    // A variable before the path is a base URL, and goes in as it is.
    url += isPastHost ? encodeURIComponent(value) : value
  }
  return url
}
