import { UserError } from '#shared/errors'
import { asText, isObject, valueAt, type Json, type JsonObject } from '#shared/json'
import { toJson } from '#shared/json-text'
import { nameClaimer } from '#shared/names'
import { listNames } from '#shared/text'
import { listOf, filledText } from './entries'
import { resolved } from './openapi-refs'

/** One flat set of arguments, and the places in the request where each goes. */
export interface OperationRequest {
  parameters: JsonObject
  path: string
  query: Map<string, string>
  headers: Map<string, string>
  body?: Json
  /** Optional parts that an `http` body has no way to send. */
  leftOut: string[]
}

/** Adds an argument, and returns its placeholder. */
type AddArgument = (name: string, schema: Json, isRequired: boolean) => string

/** OpenAPI says to ignore parameters with these names. */
const RESERVED_HEADERS = /^(accept|content-type|authorization)$/i

const JSON_TYPE = /^[\w-]+\/([\w.-]+\+)?json\b|^\*\/\*$/
const FORM_TYPE = /^application\/x-www-form-urlencoded\b/

/** A document's text with no placeholder left in it, so that it cannot ask for a secret. */
export function inert(text: string): string {
  return text.replace(/\{(?=\{)/g, '{ ')
}

export function operationRequest(
  document: JsonObject,
  path: string,
  item: JsonObject,
  operation: JsonObject,
): OperationRequest {
  const properties = new Map<string, Json>()
  const required: string[] = []
  const claim = nameClaimer([], '_')
  const add: AddArgument = (name, schema, isRequired) => {
    const key = claim(name.replace(/[^\p{L}\p{N}_-]+/gu, '_').replace(/(?<=[^_])_$/, '') || 'value')
    properties.set(key, schema)
    if (isRequired) required.push(key)
    return `{{args.${key}}}`
  }
  const request: OperationRequest = { parameters: {}, path, query: new Map(), headers: new Map(), leftOut: [] }
  const inPath = new Map<string, string>()

  // An operation's parameter takes the place of its path's with the same name.
  const declared = [...listOf(item.parameters), ...listOf(operation.parameters)].map((value) =>
    resolved(document, value),
  )
  for (const parameter of new Map(declared.map((value) => [toJson([value.in, value.name]), value])).values()) {
    const name = filledText(parameter.name)
    if (!name) throw new UserError('One of its parameters has no name.')
    const schema = described(
      parameter.schema ?? valueAt(mediaOf(parameter, JSON_TYPE)?.[1], ['schema']),
      parameter.description,
    )
    const isRequired = parameter.required === true
    if (parameter.in === 'path') inPath.set(name, add(name, schema, true))
    else if (parameter.in === 'query') addQuery(request, add, document, parameter, name, schema)
    else if (parameter.in === 'header') {
      if (!RESERVED_HEADERS.test(name)) request.headers.set(name, add(name, schema, isRequired))
    } else if (isRequired) throw new UserError(`It needs the cookie \`${name}\`, which an HTTP body cannot send.`)
    else request.leftOut.push(`cookie \`${name}\``)
  }
  request.path = path.replace(/\{([^{}]+)\}|[{}]/g, (brace, name?: string) => {
    if (name === undefined) return encodeURIComponent(brace)
    if (!inPath.has(name)) inPath.set(name, add(name, { type: 'string' }, true))
    return inPath.get(name)!
  })
  addBody(request, add, document, resolved(document, operation.requestBody))
  request.parameters = {
    type: 'object',
    properties: Object.fromEntries(properties),
    ...(required.length > 0 && { required }),
  }
  return request
}

function described(schema: Json | undefined, description: Json | undefined): JsonObject {
  return { ...(isObject(schema) ? schema : {}), ...(filledText(description) && { description: description! }) }
}

function mediaOf({ content }: JsonObject, wanted: RegExp): [type: string, media: Json] | undefined {
  return Object.entries(isObject(content) ? content : {}).find(([type]) => wanted.test(type))
}

/** An HTTP body repeats the key for each item of a list, and sends an object as JSON. Other styles are spelled out. */
function addQuery(
  { query }: OperationRequest,
  add: AddArgument,
  document: JsonObject,
  parameter: JsonObject,
  name: string,
  schema: JsonObject,
): void {
  const { type, properties, description } = resolved(document, schema)
  const isRequired = parameter.required === true
  const separator =
    parameter.style === 'spaceDelimited' ? 'spaces' : parameter.style === 'pipeDelimited' ? '|' : 'commas'
  if (
    type === 'array' &&
    (parameter.explode === false || (parameter.explode === undefined && separator !== 'commas'))
  ) {
    const allowed = listOf(resolved(document, resolved(document, schema).items).enum)
    const advice = `Separate values with ${separator}.${allowed.length > 0 ? ` Allowed: ${allowed.map(asText).join(', ')}.` : ''}`
    query.set(
      name,
      add(name, { type: 'string', description: `${filledText(description) ?? ''} ${advice}`.trim() }, isRequired),
    )
  } else if (isObject(properties) && parameter.schema && parameter.explode !== false) {
    const needed = isRequired ? listOf(resolved(document, schema).required) : []
    for (const [key, property] of Object.entries(properties)) {
      const field = parameter.style === 'deepObject' ? `${name}[${key}]` : key
      query.set(field, add(field, property, needed.includes(key)))
    }
  } else query.set(name, add(name, schema, isRequired))
}

/** The fields of a plain object become arguments of their own, which models fill more reliably than a nested `body`. */
function addBody(request: OperationRequest, add: AddArgument, document: JsonObject, requestBody: JsonObject): void {
  const types = Object.keys(isObject(requestBody.content) ? requestBody.content : {})
  if (types.length === 0) return
  const [type, media] = mediaOf(requestBody, JSON_TYPE) ?? mediaOf(requestBody, FORM_TYPE) ?? []
  if (!type)
    throw new UserError(
      `Its request body is ${listNames(types)}, and an HTTP body sends only JSON or a URL-encoded form.`,
    )
  if (type !== 'application/json' && type !== '*/*') request.headers.set('Content-Type', inert(type))
  const written = valueAt(media, ['schema'])
  const schema = resolved(document, written)
  const { properties } = schema
  const isPlain =
    isObject(properties) && !['allOf', 'anyOf', 'oneOf', 'additionalProperties'].some((key) => schema[key])
  if (!isPlain) {
    request.body = add('body', described(written, requestBody.description), requestBody.required === true)
    return
  }
  const fields = Object.entries(properties).filter(([, property]) => resolved(document, property).readOnly !== true)
  request.body = Object.fromEntries(
    fields.map(([key, property]) => [key, add(key, property, listOf(schema.required).includes(key))]),
  )
}
