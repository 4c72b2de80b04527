export type JsonObject = Record<string, unknown>

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** Reads a key of an object or an index of an array, and nothing inherited, such as `constructor`. */
export function get(value: unknown, key: string | number): unknown {
  if (Array.isArray(value)) return value[Number(key)]
  return isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined
}

export function isEqual(left: unknown, right: unknown): boolean {
  if (typeof left !== 'object' || typeof right !== 'object' || !left || !right) return left === right
  const keys = [...Object.keys(left), ...Object.keys(right)]
  return Array.isArray(left) === Array.isArray(right) && keys.every((key) => isEqual(get(left, key), get(right, key)))
}

/** A value as the model reads it. Tools return text, since LangChain would send some arrays as content blocks. */
export function asText(value: unknown): string {
  return typeof value === 'string' ? value : (JSON.stringify(value) ?? 'null')
}

/** The value that a text holds as JSON, or else the text. */
export function fromText(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return text
  }
}

export function clip(text: string, length: number): string {
  return text.length > length ? `${[...text].slice(0, length - 1).join('')}…` : text
}
