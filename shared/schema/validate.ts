import type { OutputUnit } from '@cfworker/json-schema'
import {
  formatPath,
  isNumeric,
  isObject,
  parseJson,
  parsePointer,
  valueAt,
  type Json,
  type JsonObject,
  type Path,
} from '../json'
import { quote } from '../text'
import {
  branchesOf,
  childInBranches,
  cursorAt,
  followRef,
  propertiesOf,
  requiredOf,
  type SchemaCursor,
} from './navigate'
import { schemaErrors } from './validator'

/** One way in which arguments break a schema, in a sentence that serves the model and the user alike. */
export interface ArgumentIssue {
  path: Path
  message: string
}

/** Throws where the schema itself is broken. */
export function validateArguments(schema: JsonObject, args: Json): ArgumentIssue[] {
  const errors = schemaErrors(schema, args)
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

/** Where arguments hold `null` for an optional key. Strict mode makes a model send every key, so this leaves one out. */
export function optionalNulls(schema: JsonObject, args: JsonObject): Path[] {
  const find = (cursor: SchemaCursor, value: Json, path: Path): Path[] => {
    const entries = Array.isArray(value) ? [...value.entries()] : isObject(value) ? Object.entries(value) : []
    return entries.flatMap(([key, item]: [string | number, Json]) => {
      if (item !== null) return find(childInBranches(cursor, key), item, [...path, key])
      const isOptionalIn = (branch: SchemaCursor): boolean =>
        propertiesOf(branch).some(([name]) => name === key && !requiredOf(branch).includes(name))
      return !requiredOf(cursor).includes(String(key)) && branchesOf(cursor).some(isOptionalIn) ? [[...path, key]] : []
    })
  }
  return find(cursorAt(schema), args, [])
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

export function typeName(value: Json | undefined): string {
  return Array.isArray(value) ? 'array' : value === null ? 'null' : isNumeric(value) ? 'number' : typeof value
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
    case 'exclusiveMinimum':
      return { path, message: `${name}: ${error.error.replace('less than', 'not greater than')}` }
    case 'false':
      return { path, message: `${name} is not allowed.` }
    case 'anyOf':
    case 'oneOf':
      return { path, message: `${name}: ${quote(value)} does not fit one of the allowed forms.` }
    default:
      return { path, message: `${name}: ${error.error.replace(/ {2,}/g, ' ')}` }
  }
}
