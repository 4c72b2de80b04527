// An OpenAPI document's operations as `http` tools.
import { upgrade } from '@scalar/openapi-parser'
import { messageOf, UserError } from '#shared/errors'
import type { Tool } from '#shared/format/tool'
import type { Found } from '#shared/import/found'
import { toToolName } from '#shared/import/names'
import { asText, isObject, valueAt, type Json, type JsonObject } from '#shared/json'
import { fromJson, toJson } from '#shared/json-text'
import { nameClaimer } from '#shared/names'
import { followRef } from '#shared/schema/navigate'
import { Collector } from './collector'
import { listOf, filledText } from './entries'
import { resolved, selfContained } from './openapi-refs'
import { inert, operationRequest, type OperationRequest } from './openapi-request'
import { variableNamer } from './openapi-variables'

const METHODS = ['get', 'post', 'put', 'patch', 'delete', 'head', 'options']

export function isOpenApi(value: Json): value is JsonObject {
  return isObject(value) && (value.openapi ?? value.swagger) !== undefined
}

export function readOpenApi(source: JsonObject, baseUrl?: string, tools: Record<string, Tool> = {}): Found {
  const document = asVersion31(source)
  const collector = new Collector()
  const claimName = nameClaimer([], '_')
  const variable = variableNamer(
    {
      title: filledText(valueAt(document, ['info', 'title'])) ?? '',
      server: baseUrl?.trim() || serverOf(document.servers),
      paths: Object.keys(isObject(document.paths) ? document.paths : {}),
    },
    tools,
  )
  const secret = (suffix: string, purpose: string): string => {
    collector.note(`Set ${variable(suffix)} in .env to ${purpose}.`)
    return `{{env.${variable(suffix)}}}`
  }

  const paths = Object.entries(isObject(document.paths) ? document.paths : {}).filter(([path]) => path.startsWith('/'))
  if (paths.length === 0) throw new UserError('This OpenAPI document has no `paths`.')
  for (const [path, written] of paths) {
    collector.attempt(path, () => {
      const item = resolved(document, written)
      for (const [method, operation] of Object.entries(item)) {
        if (!METHODS.includes(method) || !isObject(operation)) continue
        collector.attempt(`${method.toUpperCase()} ${path}`, () => {
          const request = operationRequest(document, path, item, operation)
          for (const name of request.leftOut) collector.note(`The optional ${name} cannot be sent, and is left out.`)
          authorize(request, document, operation, secret)
          const server =
            baseUrl?.trim() ||
            serverOf(operation.servers ?? item.servers ?? document.servers) ||
            secret('url', 'the API’s base URL')
          const words = new Set(
            [operation.summary, operation.description].flatMap((text) => filledText(text)?.trim() ?? []),
          )
          collector.addTool({
            name: claimName(nameOf(operation, method, path)),
            description: [...words].join('\n\n') || `${method.toUpperCase()} ${path}`,
            category: filledText(listOf(operation.tags)[0]),
            parameters: selfContained(document, request.parameters),
            http: {
              method: method.toUpperCase(),
              url: server.replace(/\/$/, '') + request.path,
              query: request.query.size > 0 ? Object.fromEntries(request.query) : undefined,
              headers: request.headers.size > 0 ? Object.fromEntries(request.headers) : undefined,
              body: request.body,
              errors: errorsOf(document, operation),
            },
          })
        })
      }
    })
  }
  return collector.finish('openapi')
}

/** An ID with no Latin letter, such as a Chinese one, leaves nothing that a provider takes as a name. */
function nameOf({ operationId }: JsonObject, method: string, path: string): string {
  const name = toToolName(filledText(operationId) ?? '')
  return /[a-z]/i.test(name) ? name : toToolName(`${method} ${path}`)
}

/** Version 3.1 writes its schemas in JSON Schema proper. Upgrading follows no `$ref`. */
function asVersion31(source: JsonObject): JsonObject {
  const key = source.openapi === undefined ? 'swagger' : 'openapi'
  // YAML reads an unquoted 3.0 as a number.
  const version = typeof source[key] === 'number' ? source[key].toFixed(1) : asText(source[key]!)
  if (!/^[23]\./.test(version)) throw new UserError(`This is OpenAPI ${version}. Callsheet reads versions 2 and 3.`)
  try {
    return upgrade(fromJson(toJson({ ...source, [key]: version })) as JsonObject).specification as JsonObject
  } catch (error) {
    throw new UserError(`This OpenAPI document is malformed: ${messageOf(error)}.`)
  }
}

function serverOf(servers: Json | undefined): string | undefined {
  const [server] = listOf(servers)
  const url = filledText(valueAt(server, ['url']))?.replace(/\{([^{}]+)\}/g, (_, name: string) =>
    asText(valueAt(server, ['variables', name, 'default']) ?? ''),
  )
  return url && /^https?:\/\//i.test(url) ? inert(url) : undefined
}

/** Adds the first way of signing in that the operation lists, unless it can do without. */
function authorize(
  { headers, query }: OperationRequest,
  document: JsonObject,
  operation: JsonObject,
  secret: (suffix: string, purpose: string) => string,
): void {
  const ways = listOf(operation.security ?? document.security)
    .filter(isObject)
    .map((way) => Object.keys(way))
  if (ways.some((way) => way.length === 0)) return
  for (const id of ways[0] ?? []) {
    const scheme = resolved(document, valueAt(document, ['components', 'securitySchemes', id]))
    const name = filledText(scheme.name)
    if (scheme.type === 'apiKey' && name) {
      const key = secret(id, 'the API’s key')
      if (scheme.in === 'cookie') headers.set('Cookie', `${inert(name)}=${key}`)
      else (scheme.in === 'query' ? query : headers).set(name, key)
    } else if (filledText(scheme.scheme)?.toLowerCase() === 'basic')
      headers.set('Authorization', `Basic ${secret(id, 'USER:PASSWORD in Base64')}`)
    else headers.set('Authorization', `Bearer ${secret(id, 'the API’s bearer token')}`)
  }
}

/** What the document says of each failure is what the model is told. */
function errorsOf(document: JsonObject, { responses }: JsonObject): Record<string, string> | undefined {
  const errors = Object.entries(isObject(responses) ? responses : {}).flatMap(([status, response]) => {
    // A response in another file is no reason to refuse the operation.
    const ref = filledText(valueAt(response, ['$ref']))
    const message = filledText(valueAt(ref ? followRef(document, ref) : response, ['description']))
    return /^[45]\d\d$/.test(status) && message ? [[status, inert(message.trim())] as const] : []
  })
  return errors.length > 0 ? Object.fromEntries(errors) : undefined
}
