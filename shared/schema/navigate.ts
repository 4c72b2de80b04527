import { asText, isNumeric, isObject, own, parsePointer, valueAt, type Json, type JsonObject, type Path } from '../json'
import { LIMITS } from '../limits'

/** A place in a JSON Schema. `root` is what a `$ref` there points into. */
export interface SchemaCursor {
  root: JsonObject
  node: JsonObject
}

export function cursorAt(root: JsonObject, node: Json | undefined = root): SchemaCursor {
  return { root, node: isObject(node) ? node : {} }
}

export function followRef(root: JsonObject, ref: string): Json | undefined {
  if (ref !== '#' && !ref.startsWith('#/')) return undefined
  try {
    return valueAt(root, parsePointer(decodeURIComponent(ref.slice(1))))
  } catch {
    return undefined
  }
}

/** The schemas that certainly apply at a place: itself, what its `$ref` names, and its `allOf`. */
export function layersOf({ root, node }: SchemaCursor): JsonObject[] {
  const layers = new Set([node])
  for (const layer of layers) {
    const target = typeof layer.$ref === 'string' ? followRef(root, layer.$ref) : undefined
    for (const next of [target, ...(Array.isArray(layer.allOf) ? layer.allOf : [])])
      if (isObject(next)) layers.add(next)
  }
  return [...layers]
}

export function keywordOf(cursor: SchemaCursor, keyword: string): Json | undefined {
  return layersOf(cursor).find((layer) => Object.hasOwn(layer, keyword))?.[keyword]
}

export function propertiesOf(cursor: SchemaCursor): [string, SchemaCursor][] {
  const properties = new Map<string, SchemaCursor>()
  for (const layer of layersOf(cursor)) {
    for (const [key, node] of Object.entries(isObject(layer.properties) ? layer.properties : {})) {
      if (!properties.has(key)) properties.set(key, cursorAt(cursor.root, node))
    }
  }
  return [...properties]
}

export function requiredOf(cursor: SchemaCursor): string[] {
  return layersOf(cursor).flatMap((layer) => (Array.isArray(layer.required) ? layer.required.map(asText) : []))
}

/** The first type that a place allows, `null` aside. */
export function typeOf(cursor: SchemaCursor): string | undefined {
  const type = [keywordOf(cursor, 'type')].flat().find((name) => typeof name === 'string' && name !== 'null')
  return typeof type === 'string' ? type : undefined
}

/** A text's default of `5` is `"5"`. */
export function defaultOf(cursor: SchemaCursor): Json | undefined {
  const value = keywordOf(cursor, 'default')
  return isNumeric(value) && keywordOf(cursor, 'type') === 'string' ? String(value) : value
}

export function childOf(cursor: SchemaCursor, key: string | number): SchemaCursor {
  const children = layersOf(cursor).map((layer) => {
    if (typeof key === 'string') return isObject(layer.properties) ? own(layer.properties, key) : undefined
    const tuple = layer.prefixItems ?? layer.items
    return (Array.isArray(tuple) ? tuple[key] : undefined) ?? layer.items
  })
  return cursorAt(cursor.root, children.find(isObject) ?? {})
}

/** A place, and each branch of its `anyOf` and `oneOf` at any depth: all the schemas that may apply there. */
export function branchesOf(cursor: SchemaCursor): SchemaCursor[] {
  const nodes = new Set([cursor.node])
  for (const node of nodes) {
    const unions = layersOf({ ...cursor, node }).flatMap(({ anyOf, oneOf }) => [anyOf, oneOf].flat())
    for (const branch of unions) if (isObject(branch)) nodes.add(branch)
  }
  return Array.from(nodes, (node) => ({ ...cursor, node }))
}

/** `childOf` through unions too. The place that it gives is a union of what each branch says of the key. */
export function childInBranches(cursor: SchemaCursor, key: string | number): SchemaCursor {
  const children = branchesOf(cursor).map((branch) => {
    const { node } = childOf(branch, key)
    return Object.keys(node).length > 0 ? node : (keywordOf(branch, 'additionalProperties') ?? node)
  })
  return cursorAt(cursor.root, { anyOf: children })
}

/** The arguments with a default for each key left out, in every object that was sent. */
export function fillDefaults(parameters: JsonObject, args: JsonObject): JsonObject {
  const fill = (cursor: SchemaCursor, value: Json): Json => {
    if (Array.isArray(value)) return value.map((item, index) => fill(childOf(cursor, index), item))
    if (!isObject(value)) return value
    const entries = Object.entries(value).map(([key, item]): [string, Json] => [key, fill(childOf(cursor, key), item)])
    for (const [key, property] of propertiesOf(cursor)) {
      const fallback = defaultOf(property)
      // Python's `name: str = None` says that the key may be left out, not that `null` may be sent.
      const type = keywordOf(property, 'type')
      const isRefused =
        fallback === null && type !== undefined && ![type].flat().includes('null') && !keywordOf(property, 'nullable')
      if (fallback !== undefined && !isRefused && !Object.hasOwn(value, key)) entries.push([key, fallback])
    }
    return Object.fromEntries(entries)
  }
  return fill(cursorAt(parameters), args) as JsonObject
}

export const SCHEMA_MAPS = ['properties', 'patternProperties', '$defs', 'definitions', 'dependentSchemas']
export const SCHEMA_SLOTS = [
  'items',
  'prefixItems',
  'additionalItems',
  'unevaluatedItems',
  'contains',
  'propertyNames',
  'additionalProperties',
  'unevaluatedProperties',
  'allOf',
  'anyOf',
  'oneOf',
  'not',
  'if',
  'then',
  'else',
]

/** Every schema written inside a schema, itself first, with its path. A `$ref` is not followed. */
export function* walkSchema(node: Json | undefined, path: Path = []): Generator<{ node: JsonObject; path: Path }> {
  if (!isObject(node) || path.length > LIMITS.nesting) return
  yield { node, path }
  for (const [keyword, value] of Object.entries(node)) {
    if (SCHEMA_MAPS.includes(keyword) && isObject(value)) {
      for (const [key, child] of Object.entries(value)) yield* walkSchema(child, [...path, keyword, key])
    } else if (SCHEMA_SLOTS.includes(keyword) && Array.isArray(value)) {
      for (const [index, child] of value.entries()) yield* walkSchema(child, [...path, keyword, index])
    } else if (SCHEMA_SLOTS.includes(keyword)) {
      yield* walkSchema(value, [...path, keyword])
    }
  }
}
