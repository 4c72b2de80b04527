import type { HttpBody } from '../format/tool'
import { asText, isNumeric, isObject, mapValues, own, valueAt, type Json, type JsonObject } from '../json'
import { toJson } from '../json-text'
import { parsePlaceholder, styledPairs, styledText, type Style } from './styles'

export interface BuiltRequest {
  method: string
  url: string
  headers: Record<string, string>
  body?: string
}

/** What a placeholder stands for. */
interface Filling {
  value: Json | undefined
  style?: Style
}
type Resolve = (source: string, name: string) => Filling

const PLACEHOLDER = /\{\{\s*(args|env)\.([^{}]+?)\s*\}\}/g
const ONLY_PLACEHOLDER = new RegExp(`^${PLACEHOLDER.source}$`)

/** The value at `a.b[0].c`, or at `$.a.b[0].c` as JSONPath writes it. A key that itself holds a dot is tried first. */
export function lookUp(root: Json | undefined, path: string): Json | undefined {
  const direct = isObject(root) ? own(root, path) : undefined
  return direct === undefined ? valueAt(root, path.replace(/^\$(?=[.[])/, '').match(/[^.[\]]+/g) ?? []) : direct
}

/** The path in each `{{args.PATH}}`, at any depth. */
export function placeholdersIn(template: Json): string[] {
  const found = Array.from(toJson(template).matchAll(PLACEHOLDER)).filter(([, source]) => source === 'args')
  return [...new Set(found.map((match) => parsePlaceholder(match[2]!).path))]
}

/** Applies `trim` and `clamp` to the top-level arguments. */
export function prepareArguments({ trim, clamp }: HttpBody, args: JsonObject): JsonObject {
  return mapValues(args, (value, key) => {
    if (typeof value === 'string') return trim ? value.trim() : value
    if (!isNumeric(value)) return value
    const { min = value, max = value } = own(clamp, key) ?? {}
    return value > max ? max : value < min ? min : value
  })
}

/**
 * Fills the placeholders, each encoded for its place and in one pass, so that an argument cannot change the host,
 * the shape of the path or another header, nor name a secret. A value that is one placeholder keeps the argument's
 * type, and is left out where the argument is.
 */
export function buildRequest(http: HttpBody, args: JsonObject, secret: (name: string) => string): BuiltRequest {
  const resolve: Resolve = (source, name) => {
    if (source === 'env') return { value: secret(name) }
    const { path, style } = parsePlaceholder(name)
    return { value: lookUp(args, path), style }
  }
  const headers = Object.fromEntries(
    Object.entries(http.headers ?? {}).flatMap(([name, template]) => {
      const text = headerText(name, template, resolve)
      // A header cannot carry line breaks or text beyond ASCII.
      return text === undefined ? [] : [[name.toLowerCase(), text.replace(/[^ -~]+/g, encodeURIComponent)]]
    }),
  )
  const body = http.body === undefined ? undefined : encodeBody(http.body, headers, resolve)
  const [url = ''] = fillUrl(http.url, resolve).split('#')
  if (!/^https?:\/\/[^/]/i.test(url)) throw new Error(`The tool's URL, ${http.url}, is not an http or https address.`)
  const query = encodeFields(http.query ?? {}, resolve)
  return {
    method: (http.method ?? 'GET').toUpperCase(),
    url: query ? `${url}${url.includes('?') ? '&' : '?'}${query}` : url,
    headers,
    body,
  }
}

function fill(template: Json, resolve: Resolve): Filling {
  if (typeof template === 'string') {
    const only = ONLY_PLACEHOLDER.exec(template)
    if (only) return resolve(only[1]!, only[2]!)
    return { value: template.replace(PLACEHOLDER, (_, source: string, name: string) => textOf(resolve(source, name))) }
  }
  if (typeof template !== 'object' || template === null) return { value: template }
  const entries = Object.entries(template).flatMap(([key, item]): [string, Json][] => {
    const { value } = fill(item, resolve)
    return value === undefined ? [] : [[key, value]]
  })
  return { value: Array.isArray(template) ? entries.map(([, item]) => item) : Object.fromEntries(entries) }
}

function textOf({ value, style }: Filling, encode = (text: string): string => text): string {
  return style && value !== undefined ? styledText(value, style, encode) : encode(asText(value ?? ''))
}

function headerText(name: string, template: Json, resolve: Resolve): string | undefined {
  if (name.toLowerCase() !== 'cookie') {
    const filling = fill(template, resolve)
    return filling.value === undefined || filling.value === null ? undefined : textOf(filling)
  }
  const cookies = asText(template)
    .split(/;\s*/)
    .flatMap((part) => {
      const { value, style } = fill(part, resolve)
      return value === undefined ? [] : style ? styledPairs(style.name!, value, style) : [asText(value)]
    })
  return cookies.join('; ') || undefined
}

/** With no style, a list repeats its key and an object goes as JSON. */
function encodeFields(templates: JsonObject, resolve: Resolve | undefined): string {
  const pairs = Object.entries(templates).flatMap(([key, template]) => {
    const { value, style } = resolve ? fill(template, resolve) : { value: template, style: undefined }
    return value === undefined ? [] : styledPairs(key, isObject(value) && !style ? toJson(value) : value, style)
  })
  return pairs.join('&')
}

/** Sets the content's type in `headers`. */
function encodeBody(template: Json, headers: Record<string, string>, resolve: Resolve): string | undefined {
  const { value, style } = fill(template, resolve)
  if (value === undefined) return undefined
  const type = (headers['content-type'] ??= 'application/json')
  if (isObject(value) && type.startsWith('application/x-www-form-urlencoded')) {
    if (isObject(template)) return encodeFields(template, resolve)
    const pairs = style && Object.entries(value).flatMap(([key, item]) => styledPairs(key, item, style))
    return pairs?.join('&') ?? encodeFields(value, undefined)
  }
  if (isObject(value) && type.startsWith('multipart/form-data')) return encodeParts(value, headers)
  return typeof value === 'string' && /^text\/|xml\b/.test(type) ? value : toJson(value)
}

/** A list repeats its field, and an object goes as JSON. */
function encodeParts(fields: JsonObject, headers: Record<string, string>): string {
  let boundary = 'callsheet-boundary'
  while (toJson(fields).includes(boundary)) boundary += `-${Math.random().toString(36).slice(2)}`
  headers['content-type'] = `multipart/form-data; boundary=${boundary}`
  const parts = Object.entries(fields).flatMap(([name, value]) =>
    [value]
      .flat()
      .filter((item) => item !== null)
      .map((item) => {
        const disposition = `Content-Disposition: form-data; name="${name.replace(/["\r\n]/g, encodeURIComponent)}"`
        const type = typeof item === 'object' ? 'Content-Type: application/json\r\n' : ''
        return `--${boundary}\r\n${disposition}\r\n${type}\r\n${asText(item)}\r\n`
      }),
  )
  return `${parts.join('')}--${boundary}--\r\n`
}

function fillUrl(template: string, resolve: Resolve): string {
  let url = ''
  for (const [text] of template.matchAll(new RegExp(`${PLACEHOLDER.source}|.`, 'gs'))) {
    const [, source, written = ''] = ONLY_PLACEHOLDER.exec(text) ?? []
    if (!source) {
      url += text
      continue
    }
    const { value, style } = resolve(source, written)
    const name = parsePlaceholder(written).path
    const isPastHost = /^https?:\/\/[^/?#]+[/?]/i.test(url)
    if (source === 'args' && !isPastHost)
      throw new Error(`The argument \`${name}\` stands in the URL's host, where only fixed text and secrets may.`)
    const isInPath = source === 'args' && !url.includes('?')
    const listStyle = isInPath && Array.isArray(value) ? ({ style: 'simple' } as const) : undefined
    // A variable before the path is a base URL, and goes in as it is.
    const filled = textOf({ value, style: style ?? listStyle }, isPastHost ? encodeURIComponent : undefined)
    if (isInPath && /^\.{0,2}$/.test(filled))
      throw new Error(`The argument \`${name}\` cannot be ${toJson(value ?? '')}.`)
    url += filled
  }
  return url
}
