import { UserError } from '#shared/errors'
import { writePlaceholder, type Style } from '#shared/http/styles'
import { toolNameClaimer } from '#shared/import/names'
import { own, type Json, type JsonObject } from '#shared/json'
import { listNames } from '#shared/text'
import { firstOf, type Part } from './document'
import { branchesIn, fieldsOf, layersOf, valueIn, type Fields } from './layers'
import type { SchemaBuilder } from './schemas'

/** OpenAPI says to ignore parameters with these names. */
const RESERVED_HEADERS = /^(accept|content-type|authorization)$/i
const SCALARS = ['string', 'number', 'integer', 'boolean', 'null']

const JSON_TYPE = /^[\w-]+\/([\w.-]+\+)?json\b|^\*\/\*$/
const FORM_TYPE = /^application\/x-www-form-urlencoded\b/
const MULTIPART_TYPE = /^multipart\/form-data\b/
const TEXT_TYPE = /^text\/[\w.+-]+/

/** The styles that each place allows, its default first. */
const STYLES: Record<string, Style['style'][]> = {
  path: ['simple', 'label', 'matrix'],
  header: ['simple'],
  cookie: ['form'],
  query: ['form', 'spaceDelimited', 'pipeDelimited', 'deepObject'],
}
const COLLECTION_FORMATS: Record<string, Style['style']> = {
  ssv: 'spaceDelimited',
  tsv: 'tabDelimited',
  pipes: 'pipeDelimited',
}

/** A document's text with no placeholder left in it, so that it cannot ask for a secret. */
export function escapePlaceholders(text: string): string {
  return text.replace(/\{(?=\{)/g, '{ ')
}

export interface Operation {
  document: Part
  path: string
  /** What the operations of one path share. */
  item: Part
  operation: Part
}

/** One flat set of arguments, and the places in the request where each goes. */
export class OperationRequest {
  path = ''
  readonly query = new Map<string, string>()
  readonly headers = new Map<string, string>()
  readonly cookies: string[] = []
  body: Json | undefined
  /** Optional fields that an `http` body has no way to send. */
  readonly leftOut: string[] = []
  #schemas: SchemaBuilder
  #properties = new Map<string, Json>()
  #required: string[] = []
  #claim = toolNameClaimer()

  constructor(schemas: SchemaBuilder) {
    this.#schemas = schemas
  }

  get parameters(): JsonObject {
    const required = this.#required
    return {
      type: 'object',
      properties: Object.fromEntries(this.#properties),
      ...(required.length > 0 && { required }),
    }
  }

  /** A header, query key or cookie that is set by then, such as the API's key, is not asked of the model. */
  read({ document, path, item, operation }: Operation): void {
    // An operation's parameter takes the place of its path's with the same name.
    const declared = [item, operation].flatMap((holder) => holder.get('parameters').items())
    const parameters = [...new Map(declared.map((part) => [`${part.get('in').text} ${nameOf(part)}`, part])).values()]
    const inPlace = (place: string): Part[] => parameters.filter((part) => part.get('in').text === place)
    const inPath = new Map<string, string>()
    for (const parameter of parameters) {
      const [place = '', name] = [parameter.get('in').text, nameOf(parameter)]
      const isSet = (names: Iterable<string>): boolean =>
        [...names].some((other) => other.toLowerCase() === name.toLowerCase())
      if (place === 'path') inPath.set(name, this.#addParameter(parameter, place))
      else if (place === 'query' && !this.query.has(name)) this.#addQuery(parameter)
      else if (place === 'header' && !RESERVED_HEADERS.test(name) && !isSet(this.headers.keys()))
        this.headers.set(name, this.#addParameter(parameter, place))
      else if (place === 'cookie' && !this.cookies.some((cookie) => cookie.startsWith(`${name}=`)))
        this.cookies.push(this.#addParameter(parameter, place))
    }
    this.path = path.replace(/\{([^{}]+)\}|[{}]/g, (brace, name?: string) => {
      if (name === undefined) return encodeURIComponent(brace)
      if (!inPath.has(name)) inPath.set(name, this.#add(name, { type: 'string' }, true))
      return inPath.get(name)!
    })
    if (this.cookies.length > 0) this.headers.set('Cookie', this.cookies.join('; '))

    // Swagger 2 lists the body among the parameters.
    const consumed = firstOf(operation.get('consumes'), document.get('consumes'))
      .items()
      .flatMap(({ text }) => text ?? [])
    const [[body], formData] = [inPlace('body'), inPlace('formData')]
    const requestBody = operation.get('requestBody')
    const types = requestBody
      .get('content')
      .entries()
      .map(([type]) => type)
    if (formData.length > 0) this.#addFormData(formData, consumed)
    else if (body) this.#addBody(body, consumed.length > 0 ? consumed : ['application/json'], () => body)
    else if (types.length > 0) this.#addBody(requestBody, types, (type) => requestBody.get('content', type))
  }

  /** Adds an argument, and returns its placeholder. */
  #add(name: string, schema: Json, isRequired: boolean, style?: Style): string {
    const key = this.#claim(name.replace(/[^\p{L}\p{N}_-]+/gu, '_').replace(/(?<=[^_])_$/, '') || 'value')
    this.#properties.set(key, schema)
    if (isRequired) this.#required.push(key)
    return writePlaceholder(key, style)
  }

  #addParameter(parameter: Part, place: string): string {
    const [name, schema] = [nameOf(parameter), schemaOf(parameter)]
    const style = styleOf(parameter, place)
    const isNamed = place === 'cookie' || style.style === 'matrix'
    const converted = this.#schemas.convert([schema], parameter.get('description'))
    const isRequired = place === 'path' || parameter.get('required').value === true
    return this.#add(name, converted, isRequired, isNamed ? { ...style, name } : neededStyle(style, [schema]))
  }

  /** An object's fields become arguments of their own, where each is sent under its own name. */
  #addQuery(parameter: Part): void {
    const [name, style] = [nameOf(parameter), styleOf(parameter, 'query')]
    const isDeep = style.style === 'deepObject'
    const fields = isDeep || style.explode ? plainFieldsOf(schemaOf(parameter)) : undefined
    if (!fields) return void this.query.set(name, this.#addParameter(parameter, 'query'))
    for (const [key, schemas] of fields.properties) {
      const field = isDeep ? `${name}[${key}]` : key
      const isRequired = parameter.get('required').value === true && fields.required.includes(key)
      this.query.set(field, this.#add(field, this.#schemas.convert(schemas), isRequired, neededStyle(style, schemas)))
    }
  }

  #addFormData(parameters: Part[], consumed: string[]): void {
    const isMultipart =
      consumed.some((type) => MULTIPART_TYPE.test(type)) && !consumed.some((type) => FORM_TYPE.test(type))
    this.headers.set('Content-Type', isMultipart ? 'multipart/form-data' : 'application/x-www-form-urlencoded')
    const sent = parameters.filter((part) => this.#canSend(nameOf(part), [part], part.get('required').value === true))
    this.body = Object.fromEntries(sent.map((part) => [nameOf(part), this.#addParameter(part, 'query')]))
    this.#refuseFilesOnly(sent.length)
  }

  /** The fields of a plain object become arguments of their own, which models fill more reliably than a nested `body`. */
  #addBody(holder: Part, types: string[], mediaOf: (type: string) => Part): void {
    const schemaFor = (type: string): Part => mediaOf(type).get('schema')
    const type =
      types.find((name) => JSON_TYPE.test(name)) ??
      types.find((name) => FORM_TYPE.test(name)) ??
      types.find((name) => MULTIPART_TYPE.test(name) && plainFieldsOf(schemaFor(name))) ??
      types.find((name) => TEXT_TYPE.test(name) && schemaFor(name).get('type').value === 'string')
    if (!type)
      throw new UserError(`Its request body is ${listNames(types)}, and an HTTP body sends only JSON, text or a form.`)
    if (type !== 'application/json' && type !== '*/*') this.headers.set('Content-Type', escapePlaceholders(type))
    const encodings = mediaOf(type).get('encoding')
    const fields = plainFieldsOf(schemaFor(type))
    if (!fields) {
      const styles = FORM_TYPE.test(type) ? encodings.entries().map(([, encoding]) => styleOf(encoding, 'query')) : []
      const schema = this.#schemas.convert([schemaFor(type)], holder.get('description'))
      this.body = this.#add('body', schema, holder.get('required').value === true, styles[0])
      return
    }
    const entries = [...fields.properties].flatMap(([key, schemas]) => {
      const isRequired = fields.required.includes(key)
      if (MULTIPART_TYPE.test(type) && !this.#canSend(key, schemas, isRequired)) return []
      const style = FORM_TYPE.test(type) ? fieldStyleOf(encodings.get(key), schemas) : undefined
      return [[key, this.#add(key, this.#schemas.convert(schemas), isRequired, style)] as const]
    })
    this.body = Object.fromEntries(entries)
    this.#refuseFilesOnly(entries.length)
  }

  #canSend(name: string, schemas: Part[], isRequired: boolean): boolean {
    const isFile = layersOf(schemas)
      .flatMap((layer) => [layer, layer.get('items')])
      .some(
        (part) =>
          part.get('type').value === 'file' ||
          part.get('format').value === 'binary' ||
          part.get('contentMediaType').text,
      )
    if (isFile && isRequired) throw new UserError(`It needs the file \`${name}\`, which an HTTP body cannot send.`)
    if (isFile) this.leftOut.push(`file \`${name}\``)
    return !isFile
  }

  #refuseFilesOnly(fields: number): void {
    if (fields === 0 && this.leftOut.length > 0)
      throw new UserError('It uploads a file, which an HTTP body cannot send.')
  }
}

function nameOf(parameter: Part): string {
  const name = parameter.get('name').text
  if (!name) throw new UserError('One of its parameters has no name.')
  return name
}

/** In Swagger 2 a parameter is its own schema. */
function schemaOf(parameter: Part): Part {
  const media = parameter.get('content').entries()[0]?.[1]
  return parameter.get('type').text && !parameter.get('schema').value ? parameter : (media ?? parameter).get('schema')
}

/** Undefined unless the schema is an object whose fields are all known. */
function plainFieldsOf(schema: Part): Fields | undefined {
  const layers = layersOf([schema])
  const isOpen = valueIn(layers, 'additionalProperties') || valueIn(layers, 'patternProperties')
  const fields = fieldsOf(layers)
  const hasFields = fields.properties.size + fields.readOnly.length > 0
  return hasFields && !isOpen && branchesIn(layers).length === 0 ? fields : undefined
}

function styleOf(parameter: Part, place: string): Style {
  const [mediaType] = parameter.get('content').entries()[0] ?? []
  if (mediaType && JSON_TYPE.test(mediaType)) return { style: 'json' }
  const allowed = STYLES[place]!
  if (schemaOf(parameter) === parameter) {
    const format = parameter.get('collectionFormat').text ?? 'csv'
    return { style: own(COLLECTION_FORMATS, format) ?? allowed[0]!, explode: format === 'multi' }
  }
  const style = allowed.find((name) => name === parameter.get('style').value) ?? allowed[0]!
  const explode = style !== 'deepObject' && (parameter.get('explode').value ?? style === 'form') === true
  return { style, explode, allowReserved: place === 'query' && parameter.get('allowReserved').value === true }
}

/** A form's field has a style only where its `encoding` gives one. */
function fieldStyleOf(encoding: Part, schemas: Part[]): Style | undefined {
  if (['style', 'explode', 'allowReserved'].some((key) => encoding.get(key).value !== undefined))
    return neededStyle(styleOf(encoding, 'query'), schemas)
  return JSON_TYPE.test(encoding.get('contentType').text ?? '') ? { style: 'json' } : undefined
}

/** Undefined where a placeholder with no style sends the same. */
function neededStyle(style: Style, schemas: Part[]): Style | undefined {
  if (style.allowReserved || style.style === 'json' || style.style === 'label') return style
  const layers = layersOf(schemas)
  const isRepeated = style.explode && style.style !== 'simple'
  const isPlain = (type: Json | undefined): boolean =>
    SCALARS.includes(String(type)) || (type === 'array' && isRepeated === true)
  return layers.length === 0 || [valueIn(layers, 'type')].flat().every(isPlain) ? undefined : style
}
