// An OpenAPI document's operations as `http` tools.
import { UserError } from '#shared/errors'
import type { Tool } from '#shared/format/tool'
import type { Found, Wording } from '#shared/import/found'
import { toolNameClaimer, toLatinName } from '#shared/import/names'
import { asText, isObject, unlessEmpty, type Json, type JsonObject } from '#shared/json'
import { walkSchema } from '#shared/schema/navigate'
import { Collector } from '../collector'
import { ApiFiles, firstOf, type Part } from './document'
import { escapePlaceholders, OperationRequest, type Operation } from './request'
import { SchemaBuilder } from './schemas'
import { variableNamer } from './variables'

const METHODS = ['get', 'post', 'put', 'patch', 'delete', 'head', 'options']

/** Gives the placeholder of a variable, and tells the user what to put into it. */
type Secret = (suffix: string, purpose: string) => string

interface OpenApiOptions {
  /** The document's file, from which its `$ref`s start. */
  path?: string
  baseUrl?: string
  tools?: Record<string, Tool>
}

export function isOpenApi(value: Json): value is JsonObject {
  return isObject(value) && (value.openapi ?? value.swagger) !== undefined
}

export function readOpenApi(source: JsonObject, { path: file, baseUrl, tools = {} }: OpenApiOptions): Found {
  const version = asText(source.openapi ?? source.swagger!)
  if (!/^[23](\.|$)/.test(version)) throw new UserError(`This is OpenAPI ${version}. Callsheet reads versions 2 and 3.`)
  const files = new ApiFiles(source, file)
  const document = files.root
  const paths = document
    .get('paths')
    .entries()
    .filter(([path]) => path.startsWith('/'))
  if (paths.length === 0) throw new UserError('This OpenAPI document has no `paths`.')

  const collector = new Collector()
  const serverOf = (...holders: Part[]): string | undefined => baseUrl?.trim() || serverIn(document, holders)
  const title = document.get('info', 'title').text ?? ''
  const variable = variableNamer({ title, server: serverOf(), paths: paths.map(([path]) => path) }, tools)
  const secret: Secret = (suffix, purpose) => {
    collector.note(`Set ${variable(suffix)} in .env to ${purpose}.`)
    return `{{env.${variable(suffix)}}}`
  }
  const claimName = toolNameClaimer()
  const wording = new Map<string, Wording>()

  const addTool = (method: string, place: Operation): void => {
    const { path, item, operation } = place
    files.used.clear()
    const schemas = new SchemaBuilder()
    const request = new OperationRequest(schemas)
    authorize(request, place, secret)
    request.read(place)
    for (const name of request.leftOut) collector.note(`The optional ${name} cannot be sent, and is left out.`)
    const { parameters, places } = schemas.finish(request.parameters)
    // A PATCH leaves alone what is not sent, so sending a default is a change, which the judge must not excuse.
    if (method === 'PATCH') for (const { node } of walkSchema(parameters)) delete node.default
    const texts = descriptionsOf(operation)
    const id = collector.addTool({
      name: claimName(nameOf(operation, method, path)),
      description: texts.map(({ text }) => text?.trim() ?? `${method} ${path}`).join('\n\n'),
      category: operation.get('tags', 0).text,
      parameters,
      http: {
        method,
        url: (serverOf(operation, item) ?? secret('url', 'the API’s base URL')).replace(/\/$/, '') + request.path,
        query: unlessEmpty(Object.fromEntries(request.query)),
        headers: unlessEmpty(Object.fromEntries(request.headers)),
        body: request.body,
        sendDefaults: false,
        errors: errorsOf(operation),
        serviceErrors: true,
      },
    })
    wording.set(id, {
      files: [...new Set([document.file, operation.file, ...files.used])],
      places: [...texts.map(({ file: from, pointer }) => ({ path: ['description'], file: from, pointer })), ...places],
    })
  }
  for (const [path, item] of paths) {
    collector.attempt(path, () => {
      for (const [key, operation] of item.entries()) {
        if (!METHODS.includes(key) || !isObject(operation.value)) continue
        const method = key.toUpperCase()
        collector.attempt(`${method} ${path}`, () => addTool(method, { document, path, item, operation }))
      }
    })
  }
  const origins = file && { inputs: [...files.contents.keys()], wording: Object.fromEntries(wording) }
  return { ...collector.finish('openapi'), ...origins }
}

/** An ID with no Latin letter, such as a Chinese one, leaves nothing that a provider takes as a name. */
function nameOf(operation: Part, method: string, path: string): string {
  const name = toLatinName(operation.get('operationId').text ?? '')
  return /[a-z]/i.test(name) ? name : toLatinName(`${method.toLowerCase()} ${path}`)
}

/** The summary and the description. With neither, the place where a description would be written. */
function descriptionsOf(operation: Part): Part[] {
  const [summary, description] = [operation.get('summary').target, operation.get('description').target]
  if (!summary.text || summary.text.trim() === description.text?.trim()) return [description]
  return description.text ? [summary, description] : [summary]
}

/** `holders` may list servers of their own, in place of the document's. */
function serverIn(document: Part, holders: Part[]): string | undefined {
  const [server] = [...holders, document].flatMap((holder) => holder.get('servers').items())
  const host = document.get('host').text
  const schemes = [...holders, document].flatMap((holder) =>
    holder
      .get('schemes')
      .items()
      .map(({ text }) => text),
  )
  const url = server
    ? server
        .get('url')
        .text?.replace(/\{([^{}]+)\}/g, (_, name: string) => server.get('variables', name, 'default').text ?? '')
    : host &&
      `${schemes.includes('http') && !schemes.includes('https') ? 'http' : 'https'}://${host}${document.get('basePath').text ?? ''}`
  return url && /^https?:\/\//i.test(url) ? escapePlaceholders(url) : undefined
}

/** Adds the first way of signing in that the operation lists, unless it can do without. */
function authorize(
  { headers, query, cookies }: OperationRequest,
  { document, operation }: Operation,
  secret: Secret,
): void {
  const ways = firstOf(operation.get('security'), document.get('security'))
    .items()
    .map((way) => way.entries())
  if (ways.some((way) => way.length === 0)) return
  for (const [id] of ways[0] ?? []) {
    const scheme = firstOf(document.get('components', 'securitySchemes', id), document.get('securityDefinitions', id))
    const [type, name, place] = ['type', 'name', 'in'].map((key) => scheme.get(key).text)
    if (type === 'apiKey' && name) {
      const key = secret(id, 'the API’s key')
      if (place === 'cookie') cookies.push(`${escapePlaceholders(name)}=${key}`)
      else (place === 'query' ? query : headers).set(name, key)
    } else if ((scheme.get('scheme').text ?? type)?.toLowerCase() === 'basic')
      headers.set('Authorization', `Basic ${secret(id, 'USER:PASSWORD in Base64')}`)
    else headers.set('Authorization', `Bearer ${secret(id, 'the API’s bearer token')}`)
  }
}

/** What the document says of each failure is what the model is told first. */
function errorsOf(operation: Part): Record<string, string> | undefined {
  const errors = new Map<string, string>()
  for (const [status, response] of operation.get('responses').entries()) {
    const keys = status === 'default' ? ['4XX', '5XX'].filter((range) => !errors.has(range)) : [status.toUpperCase()]
    for (const key of keys.filter((text) => /^[45](\d\d|XX)$/.test(text))) {
      const message = descriptionOf(response)
      if (message) errors.set(key, key.endsWith('XX') ? `${message} ({{status}})` : message)
    }
  }
  return unlessEmpty(Object.fromEntries(errors))
}

/** A response that cannot be found is no reason to refuse the operation. */
function descriptionOf(response: Part): string | undefined {
  try {
    return escapePlaceholders(response.get('description').text?.trim() ?? '')
  } catch (error) {
    if (error instanceof UserError) return undefined
    throw error
  }
}
