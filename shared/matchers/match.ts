import { asText, isObject, jsonEqual, own, type Json, type JsonObject, type Path } from '../json'
import { childOf, cursorAt, keywordOf, type SchemaCursor } from '../schema/navigate'
import { compilePattern } from '../schema/problems'
import { bestAssignment } from './assignment'
import { isMatcher } from './matcher-syntax'

export type KeyState = 'same' | 'changed' | 'missing' | 'extra'

/** One line of a diff. `actual` is the schema's default where `isDefault` is set. */
export interface KeyDiff {
  path: Path
  state: KeyState
  expected?: Json
  actual?: Json
  isDefault?: boolean
}

interface MatchOptions {
  /** Supplies the defaults for keys that were left out. */
  schema?: JsonObject
  /** Keys that the expectation does not list pass. */
  extraKeys?: boolean
  /** Matchers for text see any other value as its JSON text, as the model does with a result. */
  jsonAsText?: boolean
}

interface Slot {
  sent: Json | undefined
  schema: SchemaCursor
}

export function diffValue(expected: Json, actual: Json | undefined, options: MatchOptions = {}): KeyDiff[] {
  return diff(expected, { sent: actual, schema: cursorAt(options.schema ?? {}) }, [], options)
}

export function matches(expected: Json, actual: Json | undefined, options: MatchOptions = {}): boolean {
  return diffValue(expected, actual, options).every(isSame)
}

export function isSame(row: KeyDiff): boolean {
  return row.state === 'same'
}

function valueOf({ sent, schema }: Slot): Json | undefined {
  return sent === undefined ? keywordOf(schema, 'default') : sent
}

function diff(expected: Json, slot: Slot, path: Path, options: MatchOptions): KeyDiff[] {
  const actual = valueOf(slot)
  if (isObject(expected) && !isMatcher(expected) && isObject(actual)) {
    const slotAt = (key: string): Slot => ({ sent: own(actual, key), schema: childOf(slot.schema, key) })
    const listed = Object.entries(expected).flatMap(([key, item]) => diff(item, slotAt(key), [...path, key], options))
    const unlisted = Object.entries(actual)
      .filter(([key]) => !Object.hasOwn(expected, key))
      .map(([key, value]): KeyDiff => {
        const isDefault = jsonEqual(value, keywordOf(slotAt(key).schema, 'default'))
        return {
          path: [...path, key],
          state: isDefault || options.extraKeys ? 'same' : 'extra',
          actual: value,
          isDefault,
        }
      })
    const rows = [...listed, ...unlisted]
    return rows.length > 0 || path.length === 0 ? rows : [{ path, state: 'same', expected, actual }]
  }
  if (Array.isArray(expected) && Array.isArray(actual) && expected.length === actual.length) {
    const rows = expected.flatMap((item, index) => diff(item, itemSlot(slot, actual, index), [...path, index], options))
    // A list of plain values reads better as one line.
    return actual.some(isObject) ? rows : [{ path, state: rows.every(isSame) ? 'same' : 'changed', expected, actual }]
  }
  const holds =
    isObject(expected) && isMatcher(expected)
      ? Object.keys(expected).every((key) => operatorHolds(key, expected, slot, options))
      : expected === actual
  const state = holds ? 'same' : actual === undefined ? 'missing' : 'changed'
  return [{ path, state, expected, actual, isDefault: slot.sent === undefined && actual !== undefined }]
}

function itemSlot(slot: Slot, items: Json[], index: number): Slot {
  return { sent: items[index], schema: childOf(slot.schema, index) }
}

function operatorHolds(key: string, matcher: JsonObject, slot: Slot, options: MatchOptions): boolean {
  const operand = matcher[key]!
  const value = valueOf(slot)
  const text = typeof value === 'string' || (options.jsonAsText && value !== undefined) ? asText(value) : undefined
  const holds = (expected: Json, at = slot): boolean => diff(expected, at, [], options).every(isSame)
  const items = Array.isArray(value) ? value.map((_, index) => itemSlot(slot, value, index)) : undefined
  switch (key) {
    case '$oneOf':
      return (operand as Json[]).some((item) => holds(item))
    case '$allOf':
      return (operand as Json[]).every((item) => holds(item))
    case '$not':
      return value !== undefined && !holds(operand)
    case '$text':
      return text !== undefined && foldText(text) === foldText(operand as string)
    case '$loose':
      return text !== undefined && foldLoosely(text) === foldLoosely(operand as string)
    case '$contains':
      return !!items?.some((item) => holds(operand, item)) || (typeof operand === 'string' && !!text?.includes(operand))
    case '$regex':
      return text !== undefined && compilePattern(operand as string, String(matcher.$flags ?? '')).test(text)
    case '$near': {
      const [centre, within] = [operand as number, (matcher.$within ?? 1e-9) as number]
      return (
        typeof value === 'number' &&
        isAtMost(value, centre + within, centre) &&
        isAtMost(centre - within, value, centre)
      )
    }
    case '$min':
      return typeof value === 'number' && isAtMost(operand as number, value)
    case '$max':
      return typeof value === 'number' && isAtMost(value, operand as number)
    case '$unordered': {
      const wanted = operand as Json[]
      if (items?.length !== wanted.length) return false
      return !bestAssignment(wanted.map((item) => items.map((at) => Number(holds(item, at))))).includes(undefined)
    }
    case '$any':
      return slot.sent !== undefined
    case '$absent':
      return slot.sent === undefined
    case '$optional':
      return slot.sent === undefined || holds(operand)
    case '$literal':
      return jsonEqual(operand, value)
    default:
      return true // `$flags` and `$within` only modify their neighbours.
  }
}

/** Allows for the rounding of a few floating-point operations on numbers of this size. */
function isAtMost(low: number, high: number, scale = 0): boolean {
  return low <= high + 2 * Number.EPSILON * Math.max(Math.abs(low), Math.abs(high), Math.abs(scale))
}

/** Only width is folded: all of NFKC would also make `x²` equal `x2`. */
function foldText(text: string): string {
  const narrow = text.replace(/[\uff00-\uffef]+/g, (wide) => wide.normalize('NFKC')).normalize('NFC')
  return narrow.toUpperCase().toLowerCase().trim().replace(/\s+/g, ' ')
}

/** The string equality of the Berkeley Function Calling Leaderboard. */
function foldLoosely(text: string): string {
  return text
    .replace(/[ ,./\-_*^]/g, '')
    .replaceAll("'", '"')
    .toLowerCase()
}
