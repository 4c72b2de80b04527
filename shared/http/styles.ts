// OpenAPI's styles for writing a list or an object into a path, a query, a header or a form.
import { asText, isObject, type Json } from '../json'
import { toJson } from '../json-text'

/** What joins the items of a value that is not exploded. */
const SEPARATORS = {
  simple: ',',
  label: ',',
  matrix: ',',
  form: ',',
  spaceDelimited: '%20',
  pipeDelimited: '%7C',
  tabDelimited: '%09',
  deepObject: ',',
  json: ',',
}

const STYLE_NAMES = Object.keys(SEPARATORS) as (keyof typeof SEPARATORS)[]

/** Written in a placeholder, as in `{{args.ids | matrix explode name=id}}`. */
export interface Style {
  style: keyof typeof SEPARATORS
  explode?: boolean
  allowReserved?: boolean
  /** The parameter's name, for the styles that write it where no key gives it. */
  name?: string
}

/** Splits what follows `args.` in a placeholder. */
export function parsePlaceholder(text: string): { path: string; style?: Style } {
  const [, path = '', rest = ''] = /^(.*?)\s*\|\s*(.*)$/.exec(text) ?? []
  const [first, ...words] = rest.split(/\s+/)
  const style = STYLE_NAMES.find((name) => name === first)
  if (!style) return { path: text }
  const name = words.find((word) => word.startsWith('name='))?.slice('name='.length) ?? path
  return {
    path,
    style: { style, name, explode: words.includes('explode'), allowReserved: words.includes('allowReserved') },
  }
}

export function writePlaceholder(key: string, { style, explode, allowReserved, name }: Partial<Style> = {}): string {
  const words = [
    style,
    explode && 'explode',
    allowReserved && 'allowReserved',
    name && `name=${name.replace(/[\s{};]/g, '_')}`,
  ]
  return `{{args.${key}${style ? ` | ${words.filter(Boolean).join(' ')}` : ''}}}`
}

type Encode = (text: string) => string

/** The `name=value` pairs of a query, a form or a cookie, encoded. Null and an empty list give none. */
export function styledPairs(name: string, value: Json, style: Style = { style: 'form', explode: true }): string[] {
  // These would end the value, or be read as a space.
  const keepReserved: Encode = (text) =>
    encodeURI(text)
      .replace(/[#&+]/g, encodeURIComponent)
      .replace(/%25(?=[\da-f]{2})/gi, '%')
  const encode = style.allowReserved ? keepReserved : encodeURIComponent
  const pair = (key: string, encoded: string): string => `${encodeURIComponent(key)}=${encoded}`
  if (style.style === 'json') return [pair(name, encode(toJson(value)))]
  if (value === null) return []
  if (typeof value !== 'object') return [pair(name, encode(asText(value)))]
  const entries = entriesOf(value)
  if (style.style === 'deepObject') return entries.flatMap(([key, item]) => styledPairs(`${name}[${key}]`, item, style))
  if (!style.explode)
    return entries.length > 0 ? [pair(name, piecesOf(value, false, encode).join(SEPARATORS[style.style]))] : []
  if (Array.isArray(value)) return piecesOf(value, true, encode).map((piece) => pair(name, piece))
  return entries.flatMap(([key, item]) =>
    isObject(item) ? [pair(key, encode(toJson(item)))] : styledPairs(key, item, style),
  )
}

/** A value inside a path, a header or any other text. */
export function styledText(value: Json, style: Style, encode: Encode): string {
  if (style.style === 'json') return encode(toJson(value))
  const pieces = piecesOf(value, style.explode ?? false, encode)
  if (style.style === 'label') return pieces.length > 0 ? `.${pieces.join(style.explode ? '.' : ',')}` : ''
  if (style.style !== 'matrix')
    return pieces.join(style.style === 'simple' ? ',' : encode(decodeURIComponent(SEPARATORS[style.style])))
  if (style.explode && isObject(value)) return pieces.map((piece) => `;${piece}`).join('')
  const named = (piece: string): string => `;${encode(style.name ?? '')}${piece && '='}${piece}`
  return (style.explode ? pieces : [pieces.join(',')]).map(named).join('')
}

function entriesOf(value: object): [string, Json][] {
  return Object.entries<Json>(value as Record<string, Json>).filter(([, item]) => item !== null)
}

function piecesOf(value: Json, explode: boolean, encode: Encode): string[] {
  if (!isObject(value)) return entriesOf([value].flat()).map(([, item]) => encode(asText(item)))
  const entries = entriesOf(value).map(([key, item]) => [encode(key), encode(asText(item))])
  return explode ? entries.map((entry) => entry.join('=')) : entries.flat()
}
