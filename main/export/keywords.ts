import { formatPath, isObject, type Json, type JsonObject, type Path } from '#shared/json'
import { typeName } from '#shared/schema/validate'

/** A schema that Zod or Pydantic cannot say exactly. The message completes "because …". */
export class Inexpressible extends Error {
  constructor(what: string, path: Path) {
    super(path.length > 0 ? `${what} at \`${formatPath(path)}\`` : what)
  }
}

/** The keywords of one schema. A writer takes those that it has words for, and is left with the rest. */
export class Keywords {
  #left: Map<string, Json>

  constructor(node: JsonObject) {
    this.#left = new Map(Object.entries(node))
  }

  /** Takes a keyword if it is there and passes the test. */
  take<T extends Json = Json>(
    keyword: string,
    test?: ((value: Json) => value is T) | ((value: Json) => boolean),
  ): T | undefined {
    const value = this.#left.get(keyword)
    if (value === undefined || (test && !test(value))) return undefined
    this.#left.delete(keyword)
    return value as T
  }

  get left(): JsonObject {
    return Object.fromEntries(this.#left)
  }
}

export const isString = (value: Json): value is string => typeof value === 'string'
export const isNumber = (value: Json): value is number => typeof value === 'number'
export const isList = (value: Json): value is Json[] => Array.isArray(value) && value.length > 0

export function propertiesIn(node: JsonObject): [string, Json][] {
  return Object.entries(isObject(node.properties) ? node.properties : {})
}

export function requiredIn(node: JsonObject): string[] {
  return Array.isArray(node.required) ? node.required.map(String) : []
}

/** Whether a value is of one of a schema's types. A schema without any takes everything. */
export function isOfType(value: Json, { type }: JsonObject): boolean {
  const actual = typeName(value)
  return [type ?? actual].flat().some((name) => name === actual || (name === 'integer' && Number.isInteger(value)))
}
