import { get, isObject, type JsonObject } from './json.js'

/** One place in a JSON Schema, seen through its `$ref` and `allOf`. */
export class SchemaPlace {
  readonly #root: JsonObject
  readonly #layers: JsonObject[]

  constructor(root: JsonObject, node: unknown = root) {
    const layers = new Set([node].filter(isObject))
    for (const { $ref, allOf } of layers) {
      const parts = [resolve(root, $ref), ...(Array.isArray(allOf) ? allOf : [])]
      for (const part of parts.filter(isObject)) layers.add(part)
    }
    this.#root = root
    this.#layers = [...layers]
  }

  get default(): unknown {
    return this.#layers.find((layer) => 'default' in layer)?.default
  }

  get propertyNames(): string[] {
    return this.#layers.flatMap((layer) => Object.keys(layer.properties ?? {}))
  }

  child(key: string | number): SchemaPlace {
    const candidates = this.#layers.map(({ properties, prefixItems, items }) =>
      typeof key === 'string' ? get(properties, key) : (get(prefixItems ?? items, key) ?? items),
    )
    return new SchemaPlace(this.#root, candidates.find(isObject) ?? {})
  }
}

function resolve(root: JsonObject, ref: unknown): unknown {
  if (typeof ref !== 'string' || !/^#(\/|$)/.test(ref)) return undefined
  const keys = decodeURIComponent(ref).split('/').slice(1)
  return keys.reduce<unknown>((node, key) => get(node, key.replaceAll('~1', '/').replaceAll('~0', '~')), root)
}

/** Completes arguments that LangChain has validated: it fills in no defaults itself. */
export function withDefaults<Args>(parameters: JsonObject, input: unknown): Args {
  return complete(new SchemaPlace(parameters), input) as Args
}

function complete(place: SchemaPlace, value: unknown): unknown {
  if (Array.isArray(value)) return value.map((item, index) => complete(place.child(index), item))
  if (!isObject(value)) return value
  const entries = [...new Set([...Object.keys(value), ...place.propertyNames])].map((key) => {
    const child = place.child(key)
    return [key, Object.hasOwn(value, key) ? complete(child, value[key]) : structuredClone(child.default)]
  })
  return Object.fromEntries(entries.filter(([, item]) => item !== undefined))
}

/** Renames arguments from the model's names to the body's. A body's name that the model was not shown is dropped. */
export function renameArgs(args: object, bodyNames: Record<string, string>): JsonObject {
  const isHidden = (key: string): boolean => !Object.hasOwn(bodyNames, key) && Object.values(bodyNames).includes(key)
  const shown = Object.entries(args).filter(([key]) => !isHidden(key))
  return Object.fromEntries(shown.map(([key, value]) => [get(bodyNames, key) ?? key, value]))
}
