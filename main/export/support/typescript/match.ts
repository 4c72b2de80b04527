import { asText, get, isEqual, isObject, type JsonObject } from './json.js'
import type { SchemaPlace } from './schema.js'

export interface MatchOptions {
  /** Supplies the defaults of keys that were left out. */
  schema?: SchemaPlace
  /** Keys that the pattern does not list pass. */
  extraKeys?: boolean
  /** Matchers for text read any other value as its JSON. */
  jsonAsText?: boolean
}

/** Whether a value fits a pattern: a plain value, with matchers such as `{ $text: "beijing" }` at any depth. */
export function matches(pattern: unknown, sent: unknown, options: MatchOptions = {}): boolean {
  const value = sent === undefined ? options.schema?.default : sent
  if (Array.isArray(pattern)) {
    if (!Array.isArray(value) || value.length !== pattern.length) return false
    return pattern.every((item, index) => matches(item, value[index], inside(options, index)))
  }
  if (!isObject(pattern)) return pattern === value
  const keys = Object.keys(pattern)
  if (keys.some((key) => key.startsWith('$'))) return keys.every((key) => holds(key, pattern, sent, options))
  if (!isObject(value)) return false
  const mayStay = (key: string): boolean =>
    keys.includes(key) || options.extraKeys || isEqual(value[key], options.schema?.child(key).default)
  return (
    keys.every((key) => matches(pattern[key], get(value, key), inside(options, key))) &&
    Object.keys(value).every(mayStay)
  )
}

function inside(options: MatchOptions, key: string | number): MatchOptions {
  return { ...options, schema: options.schema?.child(key) }
}

function holds(name: string, matcher: JsonObject, sent: unknown, options: MatchOptions): boolean {
  const operand = matcher[name]
  const value = sent === undefined ? options.schema?.default : sent
  const hasText = typeof value === 'string' || (options.jsonAsText === true && value !== undefined)
  const number = typeof value === 'number' ? value : NaN
  const fits = (pattern: unknown): boolean => matches(pattern, sent, options)
  const itemsFitting = (pattern: unknown): boolean[] =>
    Array.isArray(value) ? value.map((item, index) => matches(pattern, item, inside(options, index))) : []

  switch (name) {
    case '$any':
      return sent !== undefined
    case '$absent':
      return sent === undefined
    case '$optional':
      return sent === undefined || fits(operand)
    case '$oneOf':
      return (operand as unknown[]).some(fits)
    case '$allOf':
      return (operand as unknown[]).every(fits)
    case '$not':
      return value !== undefined && !fits(operand)
    case '$literal':
      return isEqual(operand, value)
    case '$text':
      return hasText && fold(asText(value)) === fold(String(operand))
    case '$loose':
      return hasText && squeeze(asText(value)) === squeeze(String(operand))
    case '$regex': {
      const flags = String(matcher.$flags ?? '')
      return hasText && new RegExp(String(operand), /[uv]/.test(flags) ? flags : `${flags}u`).test(asText(value))
    }
    case '$contains':
      return (
        itemsFitting(operand).includes(true) ||
        (hasText && typeof operand === 'string' && asText(value).includes(operand))
      )
    case '$unordered':
      return (
        Array.isArray(value) &&
        value.length === (operand as unknown[]).length &&
        canPair((operand as unknown[]).map(itemsFitting))
      )
    case '$min':
      return isAtMost(Number(operand), number)
    case '$max':
      return isAtMost(number, Number(operand))
    case '$near': {
      const centre = Number(operand)
      const within = Number(matcher.$within ?? 1e-9)
      return isAtMost(centre - within, number, centre) && isAtMost(number, centre + within, centre)
    }
    default:
      return name === '$flags' || name === '$within'
  }
}

/** Whether every row can have a column of its own, among those that it fits. */
function canPair(fits: boolean[][]): boolean {
  const rowOf = new Map<number, boolean[]>()
  const place = (row: boolean[], tried: Set<number>): boolean =>
    row.some((isFit, column) => {
      if (!isFit || tried.has(column)) return false
      tried.add(column)
      const holder = rowOf.get(column)
      if (holder && !place(holder, tried)) return false
      rowOf.set(column, row)
      return true
    })
  return fits.every((row) => place(row, new Set()))
}

/** Forgives the rounding of binary fractions, so that 2.81 is within 0.01 of 2.8. */
function isAtMost(low: number, high: number, scale = 0): boolean {
  return low <= high + 2 * Number.EPSILON * Math.max(...[low, high, scale].map(Math.abs))
}

/** Evens out case, character width and white space. */
function fold(text: string): string {
  return text
    .replace(/[\uff00-\uffef]+/g, (wide) => wide.normalize('NFKC'))
    .normalize()
    .replace(/\s+/g, ' ')
    .trim()
    .toUpperCase()
    .toLowerCase()
}

/** Drops spaces and common punctuation too. */
function squeeze(text: string): string {
  return text
    .toLowerCase()
    .replace(/[ ,./_*^-]/g, '')
    .replace(/'/g, '"')
}
