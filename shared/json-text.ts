// JSON text in which integers past 2^53 keep their digits, as `bigint`. No library is used, since exported code
// carries this file, and since those that exist mishandle a key named `__proto__`.

/** Starts a string that stands for an integer. It is random, so that no user's text can pass for one. */
const MARK = `exact-integer-${Math.random().toString(36).slice(2)}:`
const MARKED = new RegExp(`(?:\\\\*")${MARK}(-?\\d+)(?:\\\\*")`, 'g')
const LONG_DIGITS = /\d{16}/
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g

/** Like `JSON.stringify`, which throws on a `bigint`. */
export function toJson(value: unknown, indent?: number): string {
  try {
    return JSON.stringify(value, null, indent)
  } catch {
    const marked = (_key: string, item: unknown): unknown => (typeof item === 'bigint' ? `${MARK}${item}` : item)
    return unmarkIntegers(JSON.stringify(value, marked, indent))
  }
}

/** Like `JSON.parse`, which would round. */
export function fromJson(text: string): unknown {
  const rounded: unknown = JSON.parse(text)
  const marked = markIntegers(text)
  if (marked === text) return rounded
  return JSON.parse(marked, (_key, item: unknown) =>
    typeof item === 'string' && item.startsWith(MARK) ? BigInt(item.slice(MARK.length)) : item,
  )
}

/** Turns the long integers of a JSON text into strings, for a library that parses it itself and would round them. */
export function markIntegers(text: string): string {
  if (!LONG_DIGITS.test(text)) return text
  return text.replace(STRING_OR_NUMBER, (token) =>
    /^-?\d{16,}(\.0+)?$/.test(token) && !Number.isSafeInteger(Number(token))
      ? `"${MARK}${token.split('.')[0]}"`
      : token,
  )
}

/** Undoes `markIntegers` in the JSON text that such a library wrote, also in JSON that it put inside a string. */
export function unmarkIntegers(text: string): string {
  return text.includes(MARK) ? text.replace(MARKED, '$1') : text
}
