import { fromJson, toJson } from './json-text'

/** An integer past 2^53 is a `bigint`, so that it keeps its digits. */
export type Json = string | number | bigint | boolean | null | Json[] | JsonObject
export interface JsonObject {
  [key: string]: Json
}
export type Path = (string | number)[]

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

export function isNumeric(value: unknown): value is number | bigint {
  return typeof value === 'number' || typeof value === 'bigint'
}

export function isInteger(value: unknown): value is number | bigint {
  return typeof value === 'bigint' || Number.isInteger(value)
}

/** Looks up a key that a user or a model chose, so `constructor` or `__proto__` finds nothing inherited. */
export function own<T>(record: Record<string, T> | undefined, key: string): T | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined
}

export function valueAt(root: unknown, path: Path): Json | undefined {
  let value = root as Json | undefined
  for (const key of path) {
    if (Array.isArray(value)) value = value[Number(key)]
    else value = isObject(value) ? own(value, String(key)) : undefined
  }
  return value
}

/** A copy with the value at `path` replaced, or removed where it is undefined. Keys keep their order. */
export function withValueAt<T>(root: T, path: Path, value: unknown): T {
  const [key, ...rest] = path
  if (key === undefined) return value as T
  const child = withValueAt(valueAt(root, [key]), rest, value)
  if (Array.isArray(root)) {
    return (child === undefined ? root.toSpliced(Number(key), 1) : root.toSpliced(Number(key), 1, child)) as T
  }
  const entries = Object.entries({ ...(isObject(root) ? root : {}), [key]: child })
  return Object.fromEntries(entries.filter(([, item]) => item !== undefined)) as T
}

export function mapValues<T, U>(record: Record<string, T>, map: (value: T, key: string) => U): Record<string, U> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(value, key)]))
}

export function mapKeys<T>(record: Record<string, T>, map: (key: string) => string): Record<string, T> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [map(key), value]))
}

/** A copy in which `map` has rewritten each string, at any depth. `mapKey` does so for keys. */
export function mapStrings<T>(value: T, map: (text: string) => string, mapKey = (key: string): string => key): T {
  if (typeof value === 'string') return map(value) as T
  if (Array.isArray(value)) return value.map((item: unknown) => mapStrings(item, map, mapKey)) as T
  if (!isObject(value)) return value
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [mapKey(key), mapStrings(item, map, mapKey)]),
  ) as T
}

/** Deep, typed equality. The order of keys does not count. */
export function jsonEqual(left: unknown, right: unknown): boolean {
  if (left === right) return true
  if (typeof left === 'number' && typeof right === 'number') return false
  // A float such as 1e20 is written out in digits, and so comes back as a `bigint`.
  if (isInteger(left) && isInteger(right)) return String(left) === String(right) || BigInt(left) === BigInt(right)
  if (Array.isArray(left) && Array.isArray(right)) {
    return left.length === right.length && left.every((item, index) => jsonEqual(item, right[index]))
  }
  if (!isObject(left) || !isObject(right)) return false
  return [...Object.keys(left), ...Object.keys(right)].every((key) => jsonEqual(own(left, key), own(right, key)))
}

export function parseJson(text: string): Json | undefined {
  try {
    return fromJson(text) as Json
  } catch {
    return undefined
  }
}

/** A value as a model reads it: a string as it is, anything else as JSON text. */
export function asText(value: Json): string {
  return typeof value === 'string' ? value : toJson(value)
}

export function isDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false
  return levels === 0 || Object.values(value).some((child) => isDeeperThan(child, levels - 1))
}

/** JSON Merge Patch, RFC 7396. */
export function mergePatch(target: Json | undefined, patch: Json): Json {
  if (!isObject(patch)) return patch
  const merged = new Map(Object.entries(isObject(target) ? target : {}))
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) merged.delete(key)
    else merged.set(key, mergePatch(merged.get(key), value))
  }
  return Object.fromEntries(merged)
}

export function parsePointer(pointer: string): string[] {
  const segments = pointer.split('/').slice(1)
  return segments.map((segment) => segment.replaceAll('~1', '/').replaceAll('~0', '~'))
}

export function toPointer(path: Path): string {
  return path.map((key) => `/${String(key).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('')
}

/** A path as people write it: `filters.tags[0]`. An empty key, which small models do send, shows as `""`. */
export function formatPath(path: Path): string {
  return path.map((key, index) => (typeof key === 'number' ? `[${key}]` : `${index ? '.' : ''}${key || '""'}`)).join('')
}

/** So that an empty list or mapping leaves its file, and does not stay as `[]` or `{}`. */
export function unlessEmpty<T extends object>(value: T): T | undefined {
  return Object.keys(value).length > 0 ? value : undefined
}
