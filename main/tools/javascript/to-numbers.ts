import { formatPath, isObject, mapValues, type Json, type Path } from '#shared/json'

/** In the user's program the arguments are parsed as numbers, so a `bigint` here would pass a call that fails there. */
export function toNumbers(value: Json, path: Path = []): Json {
  if (Array.isArray(value)) return value.map((item, index) => toNumbers(item, [...path, index]))
  if (isObject(value)) return mapValues(value, (item, key) => toNumbers(item, [...path, key]))
  if (typeof value !== 'bigint') return value
  const number = Number(value)
  if (String(number) === String(value) && BigInt(number) === value) return number
  throw new Error(
    `The call was not made: a JavaScript number cannot hold \`${formatPath(path)}\`, ${value}, exactly. The tool must take it as a string.`,
  )
}
