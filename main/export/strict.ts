import { UserError } from '#shared/errors'
import { formatPath, isObject, mapValues, type Json, type JsonObject } from '#shared/json'
import { cursorAt, keywordOf, propertiesOf, requiredOf, walkSchema } from '#shared/schema/navigate'
import { propertiesIn, requiredIn } from './keywords'

/** What OpenAI's strict mode refuses. Leaving one out only makes a schema take more. */
const UNSUPPORTED =
  `allOf contains dependencies dependentRequired dependentSchemas else if maxContains maxProperties minContains
  minProperties not patternProperties prefixItems additionalItems propertyNames then unevaluatedItems unevaluatedProperties uniqueItems`.split(
    /\s+/,
  )
const FORMATS = ['date-time', 'time', 'date', 'duration', 'email', 'hostname', 'ipv4', 'ipv6', 'uuid']

/** The nearest schema that OpenAI's strict mode takes: objects are closed, and what was optional may be null instead. */
export function toStrict(root: JsonObject): JsonObject {
  const top = { type: 'object', ...root }
  const convert = (written: Json, ancestors: Json[]): Json => {
    if (!isObject(written)) return written
    // A `$ref` may have nothing beside it.
    if (written.$ref && written !== top) return withDescription({ $ref: written.$ref }, written)
    const [only, ...others] = Array.isArray(written.allOf) ? written.allOf : []
    // A lone `$ref` stays one, since it may lead back here.
    if (isObject(only) && only.$ref && others.length === 0 && !written.properties)
      return withDescription({ $ref: only.$ref }, written)
    if (written.allOf && ancestors.includes(written))
      throw new UserError('Strict mode cannot say an `allOf` that holds itself.')
    const convertChild = (child: Json): Json => convert(child, [...ancestors, written])
    const node = written.allOf ? flattened(root, written) : written
    const strict = Object.fromEntries(
      Object.entries(node)
        .filter(([keyword, value]) => !isRefused(keyword, value))
        .map(([keyword, value]) => [keyword === 'oneOf' ? 'anyOf' : keyword, value]),
    )
    if (Array.isArray(strict.anyOf)) strict.anyOf = strict.anyOf.map(convertChild)
    const tuple = node.prefixItems ?? node.items
    if (tuple !== undefined) strict.items = convertChild(Array.isArray(tuple) ? { anyOf: tuple } : tuple)
    for (const keyword of ['$defs', 'definitions'])
      if (isObject(node[keyword])) strict[keyword] = mapValues(node[keyword], convertChild)
    if (!isObjectSchema(node)) return strict
    const properties = propertiesIn(node).map(([key, child]): [string, Json] => [
      key,
      requiredIn(node).includes(key) ? convertChild(child) : orNull(convertChild(child)),
    ])
    return {
      ...strict,
      properties: Object.fromEntries(properties),
      required: properties.map(([key]) => key),
      additionalProperties: false,
    }
  }
  return convert(top, []) as JsonObject
}

/** What strict mode cannot do for this schema, however it is rewritten. */
export function strictNotes(root: JsonObject): string[] {
  const notes =
    root.anyOf || root.oneOf ? ['Strict mode takes no union at the root, so OpenAI will refuse this tool.'] : []
  for (const { node, path } of walkSchema(root)) {
    const place = `\`${formatPath(path)}\``
    const isFreeForm =
      isObjectSchema(node) && path.length > 0 && !node.properties && !node.allOf && node.additionalProperties !== false
    if (isFreeForm) notes.push(`Strict mode has no free-form objects, so ${place} can only be empty.`)
    if (node.type === 'array' && !node.items && !node.prefixItems)
      notes.push(`Strict mode needs \`items\` at ${place}.`)
    const isUntyped =
      path.at(-2) === 'properties' &&
      !['type', '$ref', 'anyOf', 'oneOf', 'allOf', 'enum', 'const'].some((keyword) => keyword in node)
    if (isUntyped) notes.push(`Strict mode needs a \`type\` at ${place}.`)
  }
  return notes
}

function withDescription(reference: JsonObject, { description }: JsonObject): JsonObject {
  return description === undefined ? reference : { description, anyOf: [reference] }
}

function isObjectSchema({ type, properties }: JsonObject): boolean {
  return type === undefined ? properties !== undefined : [type].flat().includes('object')
}

function isRefused(keyword: string, value: Json): boolean {
  if (keyword === 'format') return !FORMATS.includes(String(value))
  return UNSUPPORTED.includes(keyword) || (keyword === 'default' && value === null)
}

/** An `allOf` as one schema. Only what gives it its shape is gathered. */
function flattened(root: JsonObject, node: JsonObject): JsonObject {
  const cursor = cursorAt(root, node)
  const shape = ['type', 'enum', 'items'].flatMap((keyword): [string, Json][] => {
    const value = keywordOf(cursor, keyword)
    return value === undefined ? [] : [[keyword, value]]
  })
  const properties = propertiesOf(cursor).map(([key, child]): [string, Json] => [key, child.node])
  return {
    ...node,
    ...Object.fromEntries(shape),
    ...(properties.length > 0 && { properties: Object.fromEntries(properties), required: requiredOf(cursor) }),
  }
}

function orNull(node: Json): Json {
  if (!isObject(node)) return node
  const { type, anyOf, enum: choices } = node
  if (Array.isArray(anyOf) && type === undefined) {
    return anyOf.some((branch) => isObject(branch) && branch.type === 'null')
      ? node
      : { ...node, anyOf: [...anyOf, { type: 'null' }] }
  }
  if (type === undefined || anyOf || 'const' in node) return { anyOf: [node, { type: 'null' }] }
  return {
    ...node,
    type: [...new Set([type, 'null'].flat())],
    ...(Array.isArray(choices) && { enum: [...new Set([...choices, null])] }),
  }
}
