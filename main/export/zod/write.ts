import { isObject, jsonEqual, own, type Json, type JsonObject, type Path } from '#shared/json'
import { toJson } from '#shared/json-text'
import { camelCase, namer } from '../identifiers'
import { Inexpressible, isList, isNumber, isOfType, isString, Keywords, propertiesIn, requiredIn } from '../keywords'
import { literal, optional, objectOf, propertyKey, quoted } from '../typescript/syntax'

/** These hold schemas that Zod has no words for. In `.meta()` they would be sent, but the inferred type would lie. */
const STRUCTURAL = [
  '$ref',
  '$defs',
  'definitions',
  '$id',
  'allOf',
  'anyOf',
  'oneOf',
  'not',
  'if',
  'patternProperties',
  'dependentSchemas',
  'prefixItems',
  'unevaluatedProperties',
  'nullable',
  'x-nullable',
]

const NUMBER_CHECKS = {
  minimum: 'min',
  maximum: 'max',
  exclusiveMinimum: 'gt',
  exclusiveMaximum: 'lt',
  multipleOf: 'multipleOf',
}

/** Keywords for `.meta()`. One that is undefined takes back what Zod would send. */
type Meta = Record<string, Json | undefined>

/** Writes a JSON Schema as declarations of Zod, the last of which is named `schema`. */
export function writeZod(root: JsonObject): string {
  if (root.type !== 'object') throw new Inexpressible('its root does not have the type `object`', [])
  const { $defs, ...rest } = root
  const writer = new ZodWriter(isObject($defs) ? $defs : {})
  const schema = writer.write(rest, [])
  return [...writer.declarations, `const schema = ${schema}`].join('\n\n')
}

class ZodWriter {
  readonly declarations: string[] = []
  #definitions: JsonObject
  /** Undefined while a definition is being written. */
  #declared = new Map<string, string | undefined>()
  #name = namer([], '')

  constructor(definitions: JsonObject) {
    this.#definitions = definitions
  }

  write(node: Json, path: Path, isOptional = false): string {
    if (!isObject(node)) throw new Inexpressible(`it has \`${String(node)}\` for a schema`, path)
    const keywords = new Keywords(node)
    const meta: Meta = {}
    let code = this.#base(node, keywords, meta, path)
    if (isOptional) {
      const fallback = keywords.take('default')
      if (fallback === undefined) code += '.optional()'
      else code += `.default(${literal(fallback)}${isTyped(fallback, node) ? '' : ' as never'})`
    }
    const description = keywords.take('description', isString)
    const { left } = keywords
    const structural = STRUCTURAL.find((keyword) => keyword in left)
    if (structural) throw new Inexpressible(`it uses \`${structural}\``, path)
    const mistyped = ['description', 'title', 'deprecated', 'id'].find(
      (keyword) => keyword in left && typeof left[keyword] !== META_TYPES[keyword],
    )
    if (mistyped) throw new Inexpressible(`Zod has another meaning for \`${mistyped}\``, path)
    const extras = Object.entries({ ...meta, ...left }).map(([key, value]) => [key, optional(value) ?? 'undefined'])
    if (description !== undefined) code += `.describe(${quoted(description)})`
    return extras.length > 0
      ? `${code}.meta({ ${extras.map(([key, value]) => `${propertyKey(key!)}: ${value}`).join(', ')} })`
      : code
  }

  #base(node: JsonObject, keywords: Keywords, meta: Meta, path: Path): string {
    const reference = keywords.take('$ref', isString)
    if (reference !== undefined) return this.#reference(reference, path)
    const choices = this.#choices(node, keywords, meta)
    if (choices) return choices
    for (const [keyword, builder] of [
      ['anyOf', 'union'],
      ['oneOf', 'xor'],
    ] as const) {
      const branches = node.type === undefined && keywords.take(keyword, isList)
      if (branches)
        return `z.${builder}([${branches.map((branch, index) => this.write(branch, [...path, keyword, index])).join(', ')}])`
    }
    const type = keywords.take('type')
    if (type === undefined) return 'z.unknown()'
    if (!Array.isArray(type)) return this.#typed(String(type), node, keywords, meta, path)
    if (type.length === 2 && type[1] === 'null')
      return `${this.#typed(String(type[0]), node, keywords, meta, path)}.nullable()`
    if (type.includes('object') || type.includes('array'))
      throw new Inexpressible('it has a list of types with an object or an array in it', path)
    Object.assign(meta, { type, anyOf: undefined })
    return `z.union([${type.map((name) => this.#typed(String(name), {}, new Keywords({}), {}, path)).join(', ')}])`
  }

  #reference(reference: string, path: Path): string {
    const id = reference.replace(/^#\/\$defs\//, '')
    const target = own(this.#definitions, id)
    if (target === undefined) throw new Inexpressible('it uses a `$ref` to something outside `$defs`', path)
    if (!this.#declared.has(id)) {
      this.#declared.set(id, undefined)
      const name = this.#name(camelCase(`${id} schema`, 'def'))
      this.declarations.push(
        `const ${name} = ${this.write(target, ['$defs', id])}.meta(${objectOf({ id: quoted(id) })})`,
      )
      this.#declared.set(id, name)
    }
    const name = this.#declared.get(id)
    if (!name) throw new Inexpressible('it refers to itself', path)
    return name
  }

  #choices(node: JsonObject, keywords: Keywords, meta: Meta): string | undefined {
    const isPrimitive = (value: Json): boolean => value === null || typeof value !== 'object'
    const constant = keywords.take('const', isPrimitive)
    const values =
      constant === undefined
        ? keywords.take<Json[]>('enum', (list) => isList(list) && list.every(isPrimitive))
        : [constant]
    if (!values) return undefined
    const [type, ...others] = new Set(values.map((value) => (value === null ? 'null' : typeof value)))
    keywords.take('type')
    if (node.type !== (others.length > 0 ? undefined : type)) meta.type = node.type
    if (constant !== undefined) return `z.literal(${literal(constant)})`
    if (values.every(isString)) {
      // Zod keeps an enum as the keys of an object, which drops repeats and puts numbers first.
      if (!jsonEqual(Object.keys(Object.fromEntries(values.map((value) => [value, value]))), values)) meta.enum = values
      return `z.enum(${literal(values)})`
    }
    if (values.length === 1) Object.assign(meta, { const: undefined, enum: values })
    return `z.literal(${literal(values)})`
  }

  #typed(type: string, node: JsonObject, keywords: Keywords, meta: Meta, path: Path): string {
    const checks = (methods: Record<string, string>, test: (value: Json) => boolean = isNumber): string =>
      Object.entries(methods)
        .map(([keyword, method]) => [method, keywords.take(keyword, test)])
        .map(([method, value]) => (value === undefined ? '' : `.${method}(${value})`))
        .join('')
    switch (type) {
      case 'string': {
        // A literal cannot hold every pattern as it is written: a slash, for one, would gain a backslash.
        const pattern = keywords.take<string>(
          'pattern',
          (text) => isString(text) && new RegExp(text, 'u').source === text && quoted(text) === toJson(text),
        )
        return `z.string()${checks({ minLength: 'min', maxLength: 'max' })}${pattern ? `.regex(/${pattern}/u)` : ''}`
      }
      case 'integer':
      case 'number': {
        // Of two bounds on one side, Zod sends only the tighter.
        const isDoubled =
          ('minimum' in node && 'exclusiveMinimum' in node) || ('maximum' in node && 'exclusiveMaximum' in node)
        const isSafe = (value: Json): boolean =>
          !isDoubled && isNumber(value) && Math.abs(value) < Number.MAX_SAFE_INTEGER
        return `z.${type === 'integer' ? 'int' : 'number'}()${checks(NUMBER_CHECKS, isSafe)}`
      }
      case 'array': {
        if (Array.isArray(node.items)) throw new Inexpressible('it has a list of schemas for `items`', path)
        const items = keywords.take('items', isObject)
        if (!items) meta.items = undefined
        return `z.array(${this.write(items ?? {}, [...path, 'items'])})${checks({ minItems: 'min', maxItems: 'max' })}`
      }
      case 'object':
        return this.#object(node, keywords, meta, path)
      default:
        return `z.${type}()`
    }
  }

  #object(node: JsonObject, keywords: Keywords, meta: Meta, path: Path): string {
    const others = keywords.take('additionalProperties', (value) => value !== true)
    const otherType = (): string => this.write(others ?? {}, [...path, 'additionalProperties'])
    if (!keywords.take('properties') && others !== false) {
      Object.assign(meta, { propertyNames: undefined }, others === undefined && { additionalProperties: undefined })
      return `z.record(z.string(), ${otherType()})`
    }
    if (!node.properties) meta.properties = undefined
    const required = requiredIn(node)
    const properties = propertiesIn(node)
    const implied = properties.map(([key]) => key).filter((key) => required.includes(key))
    keywords.take('required', (list) => isList(list) && jsonEqual(list, implied))
    const members = properties.map(
      ([key, child]) =>
        `${propertyKey(key)}: ${this.write(child, [...path, 'properties', key], !required.includes(key))}`,
    )
    const shape = `{\n${members.join(',\n')}}`
    if (others === false) return `z.strictObject(${shape})`
    return `z.object(${shape})${others === undefined ? '' : `.catchall(${otherType()})`}`
  }
}

const META_TYPES: Record<string, string> = { description: 'string', title: 'string', deprecated: 'boolean' }

/** Whether TypeScript certainly takes a default for the schema's type. Real schemas have many that do not fit. */
function isTyped(value: Json, node: Json | undefined): boolean {
  if (!isObject(node)) return node === undefined
  if (node.$ref !== undefined) return false
  const choices = node.const === undefined ? node.enum : [node.const]
  if (Array.isArray(choices)) return choices.includes(value)
  const branches = node.anyOf ?? node.oneOf
  if (Array.isArray(branches)) return branches.some((branch) => isTyped(value, branch))
  if (!isOfType(value, node)) return false
  if (Array.isArray(value)) return value.every((item) => isTyped(item, node.items))
  return !isObject(value) || (Object.keys(value).length === 0 && propertiesIn(node).length === 0)
}
