import { isNumeric, isObject, jsonEqual, unlessEmpty, type Json, type JsonObject, type Path } from '#shared/json'
import { toJson } from '#shared/json-text'
import { walkSchema } from '#shared/schema/navigate'
import { namer, pascalCase, snakeCase } from '../identifiers'
import type { Imports } from '../imports'
import { Inexpressible, isList, isNumber, isString, Keywords, propertiesIn, requiredIn } from '../keywords'
import {
  call,
  flat,
  KEYWORDS,
  layOut,
  literal,
  optional,
  prefixed,
  prose,
  SCALARS,
  subscript,
  type Code,
} from './syntax'

/** Keywords that bear on what is valid. One that is left over would be sent, but not checked. */
const RULES =
  `$defs $id $recursiveRef $ref additionalItems additionalProperties allOf anyOf const contains definitions dependencies
  dependentRequired dependentSchemas enum exclusiveMaximum exclusiveMinimum if items maximum maxItems maxLength maxProperties minimum
  minItems minLength minProperties multipleOf not oneOf pattern patternProperties prefixItems properties propertyNames required type
  unevaluatedItems unevaluatedProperties uniqueItems`.split(/\s+/)

const BOUNDS = { minimum: 'ge', maximum: 'le', exclusiveMinimum: 'gt', exclusiveMaximum: 'lt' }

/** A field of one of these names would hide a type in its class, or a method of its model. */
const TAKEN_FIELDS =
  `bool checked construct copy dict float from_orm int json list parameters parse_file parse_obj parse_raw
  schema schema_json str update_forward_refs validate`.split(/\s+/)
const TAKEN_CLASSES =
  `Annotated Any Args Arguments Config ConfigDict Endpoint Field Fixture Literal NotRequired Nullable Omittable
  Text TypedDict DESCRIPTION ENDPOINT FIXTURES PARAMETERS RULES NotImplementedError`.split(/\s+/)

/** A type, with the arguments of the `Field` that goes with it. */
interface Typed {
  type: Code
  field: Record<string, Code | undefined>
}

/** Writes a JSON Schema as Pydantic models, the last of which is `Args`. */
export function writePydantic(root: JsonObject, imports: Imports): string[] {
  if (root.type !== 'object') throw new Inexpressible('its root does not have the type `object`', [])
  // Pydantic would also follow one that stands in a default or an example.
  if (toJson(root).includes('"$ref":')) throw new Inexpressible('it uses `$ref`', [])
  const writer = new ModelWriter(imports)
  writer.model('Args', root, new Keywords(root), [])
  return writer.classes
}

class ModelWriter {
  readonly classes: string[] = []
  #imports: Imports
  #className = namer([...KEYWORDS, ...TAKEN_CLASSES], 'Model')

  constructor(imports: Imports) {
    this.#imports = imports
  }

  model(name: string, node: JsonObject, keywords: Keywords, path: Path): string {
    keywords.take('type')
    if (!keywords.take('properties')) throw new Inexpressible('it has an object without `properties`', path)
    const properties = propertiesIn(node)
    const required = requiredIn(node)
    const implied = properties.map(([key]) => key).filter((key) => required.includes(key))
    if (required.some((key) => !implied.includes(key)))
      throw new Inexpressible('it requires a property that it does not describe', path)
    keywords.take('required')
    const others = keywords.take('additionalProperties', (value) => typeof value === 'boolean')
    const extra: JsonObject = {
      ...(node.required && !(implied.length > 0 && jsonEqual(required, implied)) && { required }),
      ...(others && { additionalProperties: true }),
      // Below the root, annotations go on the field.
      ...(path.length === 0 && annotations(keywords, path)),
    }
    const config = {
      extra: others === false ? '"forbid"' : undefined,
      json_schema_extra: optional(unlessEmpty(extra)),
    }
    const keys = properties.map(([key]) => key)
    // A field that stands in for a key must not be mistaken for another key.
    const standIn = namer([...KEYWORDS, ...TAKEN_FIELDS, ...keys], '_', '_')
    const fields = properties.map(([key, child]) => {
      const field = isFieldName(key) ? key : standIn(snakeCase(key, 'field').replace(/^model_/, 'field_model_'))
      return this.#field(field, key, child, required.includes(key), [...path, 'properties', key])
    })
    const settings =
      Object.values(config).some(Boolean) &&
      layOut(prefixed('model_config = ', call(this.#imports.add('pydantic', 'ConfigDict'), [], config)), 1)
    const body = [settings, fields.join('\n')].filter(Boolean).join('\n\n') || '    pass'
    this.classes.push(`class ${name}(${this.#support('Arguments')}):\n${body}`)
    return name
  }

  #field(name: string, key: string, node: Json, isRequired: boolean, path: Path): string {
    if (key === '') throw new Inexpressible('it has a property without a name', path.slice(0, -1))
    const fallback = isObject(node) && !isRequired ? node.default : undefined
    if (isObject(node) && node.type === 'string' && isNumeric(fallback))
      throw new Inexpressible('it has a number as the default of a string', path)
    const { type, field } = this.#typed(node, path, fallback !== undefined)
    const isOmittable = !isRequired && fallback === undefined
    const settings = {
      default: isOmittable ? 'None' : optional(fallback),
      alias: name === key ? undefined : literal(key),
      ...field,
    }
    const { default: initial, ...rest } = settings
    const value = Object.values(rest).some(Boolean)
      ? call(this.#imports.add('pydantic', 'Field'), [], settings)
      : initial
    const annotation = isOmittable ? subscript(this.#support('Omittable'), type) : type
    return layOut(value ? prefixed(`${name}: ${flat(annotation)} = `, value) : prefixed(`${name}: `, annotation), 1)
  }

  #typed(node: Json, path: Path, hasOwnDefault = false): Typed {
    if (!isObject(node)) throw new Inexpressible(`it has \`${String(node)}\` for a schema`, path)
    const keywords = new Keywords(node)
    if (hasOwnDefault) keywords.take('default')
    const { type, field } = this.#base(node, keywords, path)
    const description = keywords.take<string>('description', isString)
    const described = {
      description: description === undefined ? undefined : prose(description),
      examples: optional(keywords.take('examples', isList)),
    }
    const extra = annotations(keywords, path)
    return {
      type,
      field: { ...field, ...described, json_schema_extra: optional(unlessEmpty(extra)) },
    }
  }

  /** A type with its `Field` inside it, for a place where there is no field. */
  #inline({ type, field }: Typed): Code {
    if (!Object.values(field).some(Boolean)) return type
    return subscript(
      this.#imports.add('typing', 'Annotated'),
      type,
      call(this.#imports.add('pydantic', 'Field'), [], field),
    )
  }

  #base(node: JsonObject, keywords: Keywords, path: Path): Typed {
    if (node.enum !== undefined || node.const !== undefined)
      return { type: this.#choices(node, keywords, path), field: {} }
    const branches = node.type === undefined && keywords.take<Json[]>('anyOf', isList)
    if (branches && node.format === undefined) return { type: this.#union(branches, path), field: {} }
    const type = keywords.take('type')
    if (type === undefined && node.format !== undefined)
      throw new Inexpressible('it has a `format` without a type', path)
    if (type === undefined) return { type: this.#imports.add('typing', 'Any'), field: {} }
    if (!Array.isArray(type)) return this.#ofType(String(type), node, keywords, path)
    if (type.length !== 2 || type[1] !== 'null' || type[0] === 'null')
      throw new Inexpressible('it has a list of types', path)
    return {
      type: subscript(this.#support('Nullable'), this.#inline(this.#ofType(String(type[0]), node, keywords, path))),
      field: {},
    }
  }

  #choices(node: JsonObject, keywords: Keywords, path: Path): Code {
    const constant = keywords.take('const')
    const values = constant === undefined ? (keywords.take<Json[]>('enum', isList) ?? []) : [constant]
    // To Python, True is 1, so only choices among strings are checked as JSON Schema checks them.
    if (node.type !== 'string' || !values.every(isString))
      throw new Inexpressible('it has a choice among values other than strings', path)
    if (new Set(values).size < values.length || (constant === undefined && values.length < 2))
      throw new Inexpressible('it has an `enum` with one value or a repeat', path)
    if (node.format !== undefined) throw new Inexpressible('it has a choice with a `format`', path)
    keywords.take('type')
    return subscript(this.#imports.add('typing', 'Literal'), ...values.map(literal))
  }

  #union(branches: Json[], path: Path): Code {
    // Python and Pydantic merge, flatten and reorder the members of other unions.
    const types = branches.map((branch) =>
      isObject(branch) && isString(branch.type ?? null) ? branch.type : undefined,
    )
    const isPlain =
      branches.length > 1 &&
      new Set(types).size === types.length &&
      !types.includes(undefined) &&
      !types.slice(0, -1).includes('null')
    const hasDefault = branches.some((branch) => [...walkSchema(branch)].some(({ node }) => 'default' in node))
    if (!isPlain || hasDefault || (types.includes('null') && !jsonEqual(branches.at(-1), { type: 'null' })))
      throw new Inexpressible('it uses `anyOf` for more than a choice of types', path)
    const members = branches.map((branch, index) => {
      const member = flat(this.#inline(this.#typed(branch, [...path, 'anyOf', index])))
      // Python caches unions by equality, to which the order of a Literal's values is nothing. A fresh Field misses the cache.
      return member.startsWith('Literal')
        ? `${this.#imports.add('typing', 'Annotated')}[${member}, ${this.#imports.add('pydantic', 'Field')}()]`
        : member
    })
    return members.join(' | ')
  }

  #ofType(type: string, node: JsonObject, keywords: Keywords, path: Path): Typed {
    const limits = (
      names: Record<string, string>,
      test: (value: Json) => boolean = Number.isSafeInteger,
    ): Typed['field'] =>
      Object.fromEntries(Object.entries(names).map(([keyword, name]) => [name, optional(keywords.take(keyword, test))]))
    switch (type) {
      case 'string': {
        const rules = {
          pattern: optional(keywords.take('pattern', isString)),
          format: optional(keywords.take('format', isString)),
        }
        const lengths = limits({ minLength: 'min_length', maxLength: 'max_length' })
        if (!rules.pattern && !rules.format) return { type: 'str', field: lengths }
        const field = Object.values(lengths).some(Boolean)
          ? [call(this.#imports.add('pydantic', 'Field'), [], lengths)]
          : []
        return {
          type: subscript(
            this.#imports.add('typing', 'Annotated'),
            'str',
            ...field,
            call(this.#support('Text'), [], rules),
          ),
          field: {},
        }
      }
      case 'integer':
        return { type: 'int', field: limits({ ...BOUNDS, multipleOf: 'multiple_of' }) }
      case 'number':
        return { type: 'float', field: limits(BOUNDS, isNumber) }
      case 'array': {
        const items = keywords.take('items', isObject)
        if (!items) throw new Inexpressible('it has an array without one schema for its `items`', path)
        return {
          type: subscript('list', this.#inline(this.#typed(items, [...path, 'items']))),
          field: limits({ minItems: 'min_length', maxItems: 'max_length' }),
        }
      }
      case 'object':
        return { type: this.#object(node, keywords, path), field: {} }
      default:
        return { type: SCALARS[type]!, field: {} }
    }
  }

  #object(node: JsonObject, keywords: Keywords, path: Path): Code {
    if (node.properties) {
      const key = path[path.lastIndexOf('properties', -2) + 1]
      // A class of the same name as a field would be hidden by it.
      const name = pascalCase(`${key}${path.at(-1) === 'items' ? ' item' : ''}`, 'field').replace(/^(?![A-Z])/, 'Model')
      return this.model(this.#className(name), node, keywords, path)
    }
    const values = keywords.take(
      'additionalProperties',
      (value) => isObject(value) && 'type' in value && !toJson(value).includes('"default"'),
    )
    if (values) return subscript('dict', 'str', this.#inline(this.#typed(values, [...path, 'additionalProperties'])))
    const free = subscript('dict', 'str', this.#imports.add('typing', 'Any'))
    return keywords.take('additionalProperties', (value) => value === true)
      ? this.#inline({ type: free, field: { json_schema_extra: literal({ additionalProperties: true }) } })
      : free
  }

  #support(name: string): string {
    return this.#imports.add('.support.models', name)
  }
}

/** Other names get an alias. One with a capital first could hide a class. */
function isFieldName(key: string): boolean {
  return (
    /^(?!model_)[a-z\u4e00-\u9fa5][\w\u4e00-\u9fa5]*$/.test(key) &&
    !KEYWORDS.includes(key) &&
    !TAKEN_FIELDS.includes(key)
  )
}

/** The keywords that are left, which must all be such as no validator reads. */
function annotations({ left }: Keywords, path: Path): JsonObject {
  const rule = RULES.find((keyword) => keyword in left)
  if (rule) throw new Inexpressible(`it uses \`${rule}\``, path)
  return left
}
