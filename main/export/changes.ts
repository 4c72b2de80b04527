import type { SchemaChange } from '#shared/api/export'
import { isObject, jsonEqual, own, type Json, type Path } from '#shared/json'

/** Where two schemas differ as JSON values, or in the order of their properties. */
export function schemaChanges(tested: Json | undefined, exported: Json | undefined, path: Path = []): SchemaChange[] {
  if (isObject(tested) && isObject(exported)) {
    const [before, after] = [Object.keys(tested), Object.keys(exported)]
    const changes = [...new Set([...before, ...after])].flatMap((key) =>
      schemaChanges(own(tested, key), own(exported, key), [...path, key]),
    )
    const isReordered = changes.length === 0 && isPropertyMap(path) && !jsonEqual(before, after)
    return isReordered ? [{ path, tested: before, exported: after }] : changes
  }
  if (Array.isArray(tested) && Array.isArray(exported) && tested.length === exported.length && tested.some(isObject)) {
    return tested.flatMap((item, index) => schemaChanges(item, exported[index], [...path, index]))
  }
  return jsonEqual(tested, exported) ? [] : [{ path, tested, exported }]
}

/** A property may itself be named `properties`. */
function isPropertyMap(path: Path): boolean {
  return path.at(-1) === 'properties' && !isPropertyMap(path.slice(0, -1))
}
