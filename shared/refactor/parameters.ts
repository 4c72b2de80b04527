import { isObject, jsonEqual, mapValues, parsePointer, valueAt, withValueAt } from '../json'
import type { Json, JsonObject, Path } from '../json'
import { toJson } from '../json-text'
import { isMatcher } from '../matchers/matcher-syntax'

/** A parameter that is renamed, or removed where `to` is null. `from` holds old names only, and no index of a list. */
export interface ParameterMove {
  from: string[]
  to: string | null
}

export function topLevelMoves(names: Record<string, string> = {}): ParameterMove[] {
  return Object.entries(names).map(([key, to]) => ({ from: [key], to }))
}

export function renamesOnly(moves: ParameterMove[]): ParameterMove[] {
  return moves.filter(({ to }) => to !== null)
}

/** The name that the parameter at `path` gets. Null where it is removed. */
export function movedName(moves: ParameterMove[], path: string[]): string | null {
  const move = moves.find(({ from }) => jsonEqual(from, path))
  return move ? move.to : path.at(-1)!
}

export function moveKeys<T>(record: Record<string, T>, moves: ParameterMove[], path: string[] = []): Record<string, T> {
  const stays = (key: string): boolean => Object.hasOwn(record, key) && movedName(moves, [...path, key]) === key
  return Object.fromEntries(
    Object.entries(record).flatMap(([key, value]) => {
      const name = movedName(moves, [...path, key])
      return name === null ? [] : [[stays(name) ? key : name, value]]
    }),
  )
}

/** Arguments as they are sent, in which a key may start with `$` and be no matcher. */
export function moveInData<T extends Json | undefined>(value: T, moves: ParameterMove[], path: string[] = []): T {
  if (Array.isArray(value)) return value.map((item) => moveInData(item, moves, path)) as T
  if (!isObject(value)) return value
  return moveKeys(
    mapValues<Json, Json>(value, (item, key) => moveInData(item, moves, [...path, key])),
    moves,
    path,
  ) as T
}

/** An expectation of arguments. A matcher holds further expectations of the same place. */
export function moveInExpected<T extends Json | undefined>(value: T, moves: ParameterMove[], path: string[] = []): T {
  if (Array.isArray(value)) return value.map((item) => moveInExpected(item, moves, path)) as T
  if (!isObject(value)) return value
  if (isMatcher(value))
    return mapValues<Json, Json>(value, (item, key) =>
      (key === '$literal' ? moveInData : moveInExpected)(item, moves, path),
    ) as T
  return moveKeys(
    mapValues<Json, Json>(value, (item, key) => moveInExpected(item, moves, [...path, key])),
    moves,
    path,
  ) as T
}

/** Renames within each `{{args.a.b[0].c}}`. One for a removed parameter stays, and the lint reports it. */
export function moveInPlaceholders(text: string, moves: ParameterMove[]): string {
  return text.replace(/(?<=\{\{\s*args\.)[^{}]+?(?=\s*(?:\|[^{}]*)?\}\})/g, (written) => {
    const whole = movedName(moves, [written])
    if (whole !== written) return whole ?? written
    const path: string[] = []
    return written.replace(/[^.[\]]+/g, (key) => {
      if (/^\d+$/.test(key)) return key
      path.push(key)
      return movedName(moves, path) ?? key
    })
  })
}

/** A schema that applies to the argument at `path`. `location` is where it is written. */
interface SchemaPlace {
  node: JsonObject
  path: string[]
  location: Path
}

const SAME_ARGUMENT = ['items', 'prefixItems', 'allOf', 'anyOf', 'oneOf', 'if', 'then', 'else', 'not']
/** A schema that refers to itself has no end. */
const MOST_PLACES = 2000

/** Outer places come first. Lists, unions and `$ref` lead to further places for the same path. */
export function schemaPlaces(root: JsonObject): SchemaPlace[] {
  const places = new Map<string, SchemaPlace>()
  const add = (location: Path, path: string[]): void => {
    const node = valueAt(root, location)
    if (Array.isArray(node)) node.forEach((_, index) => add([...location, index], path))
    else if (isObject(node) && places.size < MOST_PLACES && path.length < 12)
      places.set(toJson([location, path]), { node, path, location })
  }
  add([], [])
  for (const { node, path, location } of places.values()) {
    if (typeof node.$ref === 'string' && node.$ref.startsWith('#')) add(parsePointer(node.$ref), path)
    for (const keyword of SAME_ARGUMENT) add([...location, keyword], path)
    for (const key of Object.keys(isObject(node.properties) ? node.properties : {}))
      add([...location, 'properties', key], [...path, key])
  }
  return [...places.values()]
}

/** A schema, or a variant's patch on `patched`, whose `$ref`s say what the patch's `$defs` describe. */
export function moveInSchema(schema: JsonObject, moves: ParameterMove[], patched?: JsonObject): JsonObject {
  if (moves.length === 0) return schema
  const places = [...schemaPlaces(schema), ...schemaPlaces(patched ?? {})]
  const distinct = new Map(places.toReversed().map((place) => [toJson(place.location), place]))
  // Inner places go first, while the keys that lead to them still have their old names.
  const innerFirst = [...distinct.values()].sort((left, right) => right.location.length - left.location.length)
  return innerFirst.reduce((moved, { location, path }) => {
    const node = valueAt(moved, location)
    if (!isObject(node)) return moved
    const names = (keys: Json): Json =>
      Array.isArray(keys) ? keys.flatMap((key) => movedName(moves, [...path, String(key)]) ?? []) : keys
    const next = mapValues<Json, Json>(node, (value, keyword) => {
      if (keyword === 'required') return names(value)
      if (['default', 'examples', 'const', 'enum'].includes(keyword)) return moveInData(value, moves, path)
      if (!isObject(value)) return value
      if (keyword === 'dependentRequired') return moveKeys(mapValues(value, names), moves, path)
      return keyword === 'properties' ? moveKeys(value, moves, path) : value
    })
    // In a patch, an empty list says something: it replaces the tool's own.
    if (!patched && jsonEqual(next.required, []) && !jsonEqual(node.required, [])) delete next.required
    return withValueAt(moved, location, next)
  }, schema)
}
