import { isObject, own, type Json, type JsonObject } from '#shared/json'
import { isMatcher } from '#shared/matchers/matcher-syntax'
import { starterValue } from '#shared/schema/form'
import { typeOf, type SchemaCursor } from '#shared/schema/navigate'
import { escapeRegExp } from '#shared/text'

/** What an expectation can say of a value, in the order offered. Each reads on from the value's name. */
export const KINDS = {
  value: 'is',
  keys: 'has the keys',
  items: 'has the items',
  $text: 'is, in any case',
  $loose: 'is roughly',
  $contains: 'contains',
  $regex: 'matches',
  $near: 'is near',
  range: 'is in the range',
  $oneOf: 'is one of',
  $allOf: 'meets all of',
  $not: 'is not',
  $unordered: 'has, in any order',
  $any: 'is anything',
  $absent: 'is left out',
  $optional: 'is left out, or',
  $literal: 'is literally',
}

export type Kind = keyof typeof KINDS

const PARTNERS: Record<string, string> = { $flags: '$regex', $within: '$near', $min: 'range', $max: 'range' }

/** A matcher that holds several conditions, split into one for each. */
export function conditionsOf(matcher: JsonObject): Map<Kind, JsonObject> {
  const conditions = new Map<Kind, JsonObject>()
  for (const [key, operand] of Object.entries(matcher)) {
    const kind = (PARTNERS[key] ?? key) as Kind
    conditions.set(kind, { ...conditions.get(kind), [key]: operand })
  }
  return conditions
}

export function kindOf(expected: Json): Kind {
  if (Array.isArray(expected)) return 'items'
  if (!isObject(expected)) return 'value'
  const [first = 'keys', ...others] = isMatcher(expected) ? conditionsOf(expected).keys() : []
  return others.length > 0 ? '$allOf' : first
}

/** The first plain value inside an expectation, which carries over when its kind changes. */
function plainValueOf(expected: Json | undefined): Json | undefined {
  if (!isObject(expected) || !isMatcher(expected)) return expected
  const [key, operand] = Object.entries(expected)[0]!
  if (key === '$any' || key === '$absent') return undefined
  return key === '$literal'
    ? undefined
    : plainValueOf(key === '$oneOf' || key === '$allOf' ? [operand].flat()[0] : operand)
}

export function convert(previous: Json | undefined, kind: Kind, schema: SchemaCursor): Json {
  const value = plainValueOf(previous) ?? starterValue(schema)
  const scalar = typeof value === 'object' ? '' : value
  const number = typeof value === 'number' ? value : 0
  switch (kind) {
    case 'value':
      return scalar
    case 'keys':
      return isObject(value) && previous !== undefined ? value : {}
    case 'items':
    case '$unordered': {
      const items = Array.isArray(value) ? value : []
      return kind === 'items' ? items : { $unordered: items }
    }
    case '$text':
    case '$loose':
    case '$contains':
      return { [kind]: String(scalar) }
    case '$regex':
      return { $regex: escapeRegExp(String(scalar)) }
    case '$near':
      return { $near: number, $within: 0.01 }
    case 'range':
      return { $min: number }
    case '$oneOf':
    case '$allOf':
      return { [kind]: [previous ?? value] }
    case '$not':
    case '$optional':
    case '$literal':
      return { [kind]: value }
    case '$any':
    case '$absent':
      return { [kind]: true }
  }
}

const FOR_ANY_TYPE: Kind[] = ['$oneOf', '$allOf', '$not', '$any', '$absent', '$optional']
const FOR_NUMBERS: Kind[] = ['value', '$near', 'range']
const BY_TYPE: Record<string, Kind[]> = {
  string: ['value', '$text', '$loose', '$contains', '$regex'],
  number: FOR_NUMBERS,
  integer: FOR_NUMBERS,
  boolean: ['value'],
  array: ['items', '$contains', '$unordered', '$literal'],
  object: ['keys', '$literal'],
}

/** The kinds that a valid value of this schema can meet, and the one in use. */
export function kindsFor(schema: SchemaCursor, current: string): Kind[] {
  const all = Object.keys(KINDS) as Kind[]
  const suited = own(BY_TYPE, typeOf(schema) ?? '')
  return suited ? all.filter((kind) => kind === current || suited.includes(kind) || FOR_ANY_TYPE.includes(kind)) : all
}
