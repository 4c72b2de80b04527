import { format, Validator, type OutputUnit, type Schema } from '@cfworker/json-schema'
import { isInteger, isNumeric, isObject, mapKeys, type Json, type JsonObject } from '../json'
import { memoize } from '../maps'
import { LENIENT_FORMATS } from './formats'
import { walkSchema } from './navigate'
import { compilePattern } from './patterns'

// The library's table of formats is shared with LangChain, so these go in under names of their own.
const LENIENT = 'lenient:'
Object.assign(
  format,
  mapKeys(LENIENT_FORMATS, (name) => LENIENT + name),
)

/** By each number past 2^53, the float that the library sees in its place. */
type StandIns = Map<bigint, number>

const longNumbersOf = memoize<JsonObject, bigint[]>(longNumbersIn)
const plainValidatorOf = memoize((schema: JsonObject) => validatorOf(schema, standInsFor(longNumbersOf(schema))))

/**
 * The errors that LangChain's JSON Schema library finds, once the schema and the value are put in terms that it
 * knows. It has no long integers, so each is replaced by a float, in the same order and distinct where they are.
 */
export function schemaErrors(schema: JsonObject, value: Json): OutputUnit[] {
  const sent = longNumbersIn(value)
  const standIns = standInsFor([...longNumbersOf(schema), ...sent])
  const validator = sent.length > 0 ? validatorOf(schema, standIns) : plainValidatorOf(schema)
  const digits = new Map(Array.from(standIns, ([exact, standIn]) => [String(standIn), String(exact)]))
  return validator.validate(prepare(value, standIns)).errors.map((unit) => ({
    ...unit,
    error: unit.error.replace(/-?\d[\d.]*e\+\d+/g, (text) => digits.get(text) ?? text).replace(LENIENT, ''),
  }))
}

function isLong(value: Json): value is number | bigint {
  return isInteger(value) && !Number.isSafeInteger(value)
}

function longNumbersIn(value: Json): bigint[] {
  if (isLong(value)) return [BigInt(value)]
  return typeof value === 'object' && value !== null
    ? Object.values<Json>(value as JsonObject).flatMap(longNumbersIn)
    : []
}

function standInsFor(numbers: bigint[]): StandIns {
  const sorted = [...new Set(numbers)].sort((left, right) => (left < right ? -1 : 1))
  return new Map(sorted.map((exact, rank) => [exact, (exact < 0 ? rank - sorted.length : rank + 1) * 1e30]))
}

/** A copy with accents composed, and with no prototypes: the library would find `constructor` on every object. */
function prepare(value: Json, standIns: StandIns): Json {
  if (typeof value === 'string') return value.normalize()
  if (isLong(value)) return standIns.get(BigInt(value))!
  if (Array.isArray(value)) return value.map((item) => prepare(item, standIns))
  if (!isObject(value)) return value
  const copy = Object.create(null) as JsonObject
  for (const [key, item] of Object.entries(value)) copy[key.normalize()] = prepare(item, standIns)
  return copy
}

function validatorOf(written: JsonObject, standIns: StandIns): Validator {
  const schema = prepare(written, standIns)
  // From the inside out, since a step may move what its node holds.
  for (const { node } of [...walkSchema(schema)].reverse()) {
    readDraft4Bounds(node)
    if (typeof node.pattern === 'string') node.pattern = compilePattern(node.pattern).source
    if (isObject(node.patternProperties))
      node.patternProperties = mapKeys(node.patternProperties, (pattern) => compilePattern(pattern).source)
    if (typeof node.format === 'string' && Object.hasOwn(LENIENT_FORMATS, node.format))
      node.format = LENIENT + node.format
    if (node.nullable === true || node['x-nullable'] === true) allowNull(node)
    if (isNumeric(node.multipleOf) && standIns.size > 0) divideExactly(node, standIns)
  }
  return new Validator(schema as Schema, '2019-09', false)
}

/** In draft 4 and OpenAPI 3.0, `exclusiveMinimum` is a switch on `minimum`. */
export function readDraft4Bounds(node: JsonObject): void {
  for (const [bound, exclusive] of [
    ['minimum', 'exclusiveMinimum'],
    ['maximum', 'exclusiveMaximum'],
  ] as const) {
    if (typeof node[exclusive] !== 'boolean') continue
    if (node[exclusive] && node[bound] !== undefined) {
      node[exclusive] = node[bound]
      delete node[bound]
    } else delete node[exclusive]
  }
}

/** Makes a schema take `null` too, as OpenAPI's `nullable` asks, in place. */
export function allowNull(node: JsonObject): void {
  if (node.type !== undefined) node.type = [...new Set([node.type, 'null'].flat())]
  if (Array.isArray(node.enum) && !node.enum.includes(null)) node.enum = [...node.enum, null]
  const others = ['$ref', 'allOf', 'anyOf', 'oneOf', 'not', 'const'].filter((keyword) => node[keyword] !== undefined)
  if (others.length === 0) return
  const inner = Object.fromEntries(others.map((keyword) => [keyword, node[keyword]!]))
  for (const keyword of others) delete node[keyword]
  node.anyOf = [...(others.length === 1 && Array.isArray(inner.anyOf) ? inner.anyOf : [inner]), { type: 'null' }]
}

/** A stand-in keeps its number's order, and not its divisors. */
function divideExactly(node: JsonObject, standIns: StandIns): void {
  const divisor = node.multipleOf!
  const exactDivisor = [...standIns].find(([, standIn]) => standIn === divisor)?.[0] ?? divisor
  const multiples = [...standIns].filter(([exact]) => !isInteger(exactDivisor) || exact % BigInt(exactDivisor) === 0n)
  const check = { if: { enum: multiples.map(([, standIn]) => standIn) }, else: { multipleOf: divisor } }
  const isNoOtherStandIn = {
    not: { enum: [...standIns.values()].filter((standIn) => !check.if.enum.includes(standIn)) },
  }
  node.allOf = [...[node.allOf ?? []].flat(), check, isNoOtherStandIn]
  delete node.multipleOf
}
