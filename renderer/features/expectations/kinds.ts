import { isNumeric, isObject, type Json } from '#shared/json'
import type { OperandType } from '#shared/matchers/matcher'
import { conditionsOf, isMatcher, OPERANDS } from '#shared/matchers/matcher-syntax'
import { MATCHERS, type MatcherName } from '#shared/matchers/matchers'
import { starterValue } from '#shared/schema/form'
import { typeOf, type SchemaCursor } from '#shared/schema/navigate'

/** What an expectation can say of a value, in the order offered: that it equals a plain one, or passes a matcher. */
const KINDS: Record<Kind, { label: string; types?: string[] }> = {
  value: { label: 'is', types: ['string', 'number', 'integer', 'boolean'] },
  keys: { label: 'has the keys', types: ['object'] },
  items: { label: 'has the items', types: ['array'] },
  ...MATCHERS,
}

export type Kind = 'value' | 'keys' | 'items' | MatcherName

export function labelOf(kind: Kind): string {
  return KINDS[kind].label
}

export function kindOf(expected: Json): Kind {
  if (Array.isArray(expected)) return 'items'
  if (!isObject(expected)) return 'value'
  const [first = 'keys', ...others] = isMatcher(expected) ? conditionsOf(expected).keys() : []
  return others.length > 0 ? '$allOf' : first
}

/** Whether an operand is typed on its matcher's own row. Otherwise it holds expectations, which get rows below. */
export function isTypedInline(type: OperandType, operand: Json | undefined, schema: SchemaCursor): boolean {
  if (type === 'part') return typeOf(schema) !== 'array' && typeof operand !== 'object'
  return type !== 'expectation' && type !== 'expectations' && type !== 'items'
}

/** The first plain value inside an expectation, which carries over when its kind changes. */
function plainValueOf(expected: Json | undefined): Json | undefined {
  if (!isObject(expected) || !isMatcher(expected)) return expected
  const [key, operand] = Object.entries(expected)[0]!
  const { type } = OPERANDS.get(key)!
  if (type === 'true' || type === 'data') return undefined
  return plainValueOf(type === 'expectations' ? [operand].flat()[0] : operand)
}

export function convert(previous: Json | undefined, kind: Kind, schema: SchemaCursor): Json {
  const value = plainValueOf(previous) ?? starterValue(schema)
  const scalar = typeof value === 'object' ? '' : value
  const items = Array.isArray(value) ? value : []
  if (kind === 'value') return scalar
  if (kind === 'keys') return isObject(value) && previous !== undefined ? value : {}
  if (kind === 'items') return items
  return MATCHERS[kind].start({ previous, value, items, text: String(scalar), number: isNumeric(value) ? value : 0 })
}

/** The kinds that a valid value of this schema can meet, and the one in use. */
export function kindsFor(schema: SchemaCursor, current: string): Kind[] {
  const type = typeOf(schema)
  const all = Object.keys(KINDS) as Kind[]
  return all.filter((kind) => kind === current || !type || (KINDS[kind].types?.includes(type) ?? true))
}
