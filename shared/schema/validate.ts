import { Validator, type OutputUnit, type Schema } from '@cfworker/json-schema'
import { formatPath, isObject, parseJson, parsePointer, valueAt, type Json, type JsonObject, type Path } from '../json'
import { fromJson, toJson } from '../json-text'
import { memoize } from '../maps'
import { quote } from '../text'
import { followRef } from './navigate'

/** One way in which arguments break a schema, in a sentence that serves the model and the user alike. */
export interface ArgumentIssue {
  path: Path
  message: string
}

// The validator marks the schema that it is given, so it gets a copy.
const validatorOf = memoize((schema: JsonObject) => new Validator(fromJson(toJson(schema)) as Schema, '2019-09', false))

/** Validates as LangChain does, with the same library and draft. Throws where the schema itself is broken. */
export function validateArguments(schema: JsonObject, args: Json): ArgumentIssue[] {
  const { errors } = validatorOf(schema).validate(withoutPrototypes(args))
  const unions = errors.filter(({ keyword }) => keyword === 'anyOf' || keyword === 'oneOf')
  const issues = errors
    .filter((error) => !unions.some((union) => error.keywordLocation.startsWith(`${union.keywordLocation}/`)))
    .filter((error) => !WRAPPERS.has(error.keyword))
    .map((error) => ({ error, issue: describe(error, schema, args) }))
  // A property that fails its own schema is also reported as an additional one.
  const explained = (unit: OutputUnit): boolean =>
    issues.some(
      ({ error }) => error.keyword !== 'false' && `${error.instanceLocation}/`.startsWith(`${unit.instanceLocation}/`),
    )
  const kept = issues.filter(({ error }) => error.keyword !== 'false' || !explained(error)).map(({ issue }) => issue)
  return kept.length > 0 || !errors[0] ? kept : [describe(errors[0], schema, args)]
}

/** Keywords whose errors only say that something inside them failed. */
const WRAPPERS = new Set([
  'properties',
  'patternProperties',
  'additionalProperties',
  'unevaluatedProperties',
  '$ref',
  '$recursiveRef',
  'items',
  'prefixItems',
  'additionalItems',
  'unevaluatedItems',
  'allOf',
  'if',
  'dependentSchemas',
])

// The validator asks `key in value`, which would find `constructor` on every plain object.
function withoutPrototypes(value: Json): Json {
  if (Array.isArray(value)) return value.map(withoutPrototypes)
  if (!isObject(value)) return value
  const copy = Object.create(null) as JsonObject
  for (const [key, item] of Object.entries(value)) copy[key] = withoutPrototypes(item)
  return copy
}

export function typeName(value: Json | undefined): string {
  return Array.isArray(value) ? 'array' : value === null ? 'null' : typeof value
}

function withArticle(type: string): string {
  return type === 'null' ? type : `${/^[aeiou]/.test(type) ? 'an' : 'a'} ${type}`
}

function ruleAt(schema: JsonObject, keywordLocation: string): Json | undefined {
  let rule: Json | undefined = schema
  for (const key of parsePointer(decodeURI(keywordLocation))) {
    const next: Json | undefined = valueAt(rule, [key])
    rule = key === '$ref' && typeof next === 'string' ? followRef(schema, next) : next
  }
  return rule
}

function describe(error: OutputUnit, schema: JsonObject, args: Json): ArgumentIssue {
  const path: Path = []
  for (const key of parsePointer(decodeURI(error.instanceLocation))) {
    path.push(Array.isArray(valueAt(args, path)) ? Number(key) : key)
  }
  const value = valueAt(args, path)
  const rule = ruleAt(schema, error.keywordLocation)
  const name = path.length > 0 ? `\`${formatPath(path)}\`` : 'The arguments'
  switch (error.keyword) {
    case 'required': {
      const missing = [...path, /"(.*)"/s.exec(error.error)?.[1] ?? '']
      return { path: missing, message: `\`${formatPath(missing)}\` is required, and was left out.` }
    }
    case 'type': {
      const due = [rule].flat().map(String)
      const inner = typeof value === 'string' ? parseJson(value) : undefined
      if (typeof inner === 'object' && due.includes(typeName(inner))) {
        return { path, message: `${name}: the ${typeName(inner)} came as a string, ${quote(value)}.` }
      }
      const found = value === null ? 'null' : `${withArticle(typeName(value))}, ${quote(value)},`
      return { path, message: `${name} is ${found} where ${due.map(withArticle).join(' or ')} is due.` }
    }
    case 'enum':
      return { path, message: `${name} is ${quote(value)}, and must be one of ${quote(rule, 300)}.` }
    case 'pattern':
      return { path, message: `${name} is ${quote(value)}, and must match \`${String(rule)}\`.` }
    case 'false':
      return { path, message: `${name} is not allowed.` }
    case 'anyOf':
    case 'oneOf':
      return { path, message: `${name}: ${quote(value)} does not fit one of the allowed forms.` }
    default:
      return { path, message: `${name}: ${error.error.replace(/ {2,}/g, ' ')}` }
  }
}
