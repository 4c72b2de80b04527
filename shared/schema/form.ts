import { isObject, mapKeys, own, unlessEmpty, withValueAt, type Json, type JsonObject } from '../json'
import { keywordOf, propertiesOf, requiredOf, typeOf, type SchemaCursor } from './navigate'

const VALUES = ['default', 'enum', 'examples']
const EMPTY_CONTENTS: Record<string, JsonObject> = { array: { items: { type: 'string' } }, object: { properties: {} } }
const RANGE = ['minimum', 'maximum']

/** The keywords that the form shows for each type. It leaves all others as they are. */
export const FORM_KEYWORDS = new Map([
  ['string', [...VALUES, 'pattern', 'format', 'minLength', 'maxLength']],
  ['number', [...VALUES, ...RANGE]],
  ['integer', [...VALUES, ...RANGE]],
  ['boolean', ['default']],
  ['array', ['default', 'minItems', 'maxItems', 'items']],
  ['object', ['default', 'properties', 'required']],
])

/** The one type of a schema as written, `null` aside. */
export function writtenType(node: JsonObject): string | undefined {
  const types = [node.type].flat().filter((type) => type !== undefined && type !== 'null')
  if (types.length === 0) return node.properties ? 'object' : undefined
  return types.length === 1 ? String(types[0]) : undefined
}

export function formKeywords(node: JsonObject): string[] {
  return FORM_KEYWORDS.get(writtenType(node) ?? '') ?? VALUES
}

export function hiddenKeywords(node: JsonObject): string[] {
  const shown = ['type', 'description', ...formKeywords(node)]
  return Object.keys(node).filter(
    (keyword) => !shown.includes(keyword) || (keyword === 'items' && !isObject(node.items)),
  )
}

/** What the form showed for the old type goes, unless both types are numbers. A type that allowed `null` still does. */
export function withType(node: JsonObject, type: string): JsonObject {
  const isStillNumeric = [writtenType(node), type].every((name) => name === 'number' || name === 'integer')
  const dropped = isStillNumeric ? [] : formKeywords(node)
  const kept = Object.fromEntries(Object.entries(node).filter(([keyword]) => !dropped.includes(keyword)))
  const isNullable = Array.isArray(node.type) && node.type.includes('null')
  return { ...kept, type: isNullable ? [type, 'null'] : type, ...own(EMPTY_CONTENTS, type) }
}

export function withRequired(node: JsonObject, key: string, isRequired: boolean): JsonObject {
  const others = (Array.isArray(node.required) ? node.required : []).filter((other) => other !== key)
  const required = isRequired ? [...others, key] : others
  return withValueAt(node, ['required'], unlessEmpty(required))
}

export function renameProperties(node: JsonObject, rename: (key: string) => string): JsonObject {
  const { properties, required } = node
  return {
    ...node,
    ...(isObject(properties) && { properties: mapKeys(properties, rename) }),
    ...(Array.isArray(required) && { required: required.map((key) => rename(String(key))) }),
  }
}

/** A value to start from, for a form: an example or default where there is one, and otherwise a blank. */
export function starterValue(cursor: SchemaCursor, depth = 3): Json {
  const first = (keyword: string): Json | undefined => [keywordOf(cursor, keyword)].flat()[0]
  const suggested = first('examples') ?? keywordOf(cursor, 'default') ?? first('enum')
  if (suggested !== undefined) return suggested
  const type = typeOf(cursor) ?? (cursor.node === cursor.root && propertiesOf(cursor).length > 0 ? 'object' : 'string')
  if (type !== 'object') return { number: 0, integer: 0, boolean: true, array: [] }[type] ?? ''
  const required = depth > 0 ? propertiesOf(cursor).filter(([key]) => requiredOf(cursor).includes(key)) : []
  return Object.fromEntries(required.map(([key, property]) => [key, starterValue(property, depth - 1)]))
}

export function starterArguments(parameters: SchemaCursor): JsonObject {
  const value = starterValue(parameters)
  return isObject(value) ? value : {}
}
