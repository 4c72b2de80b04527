import { isNumeric, isObject, own, valueAt, type Json, type JsonObject, type Path } from '../../json'
import { cursorAt, propertiesOf } from '../../schema/navigate'
import { JSON_TYPES, schemaProblems } from '../../schema/problems'
import { typeName } from '../../schema/validate'
import { quote } from '../../text'
import { setting, type QuickFix, type Remark } from '../finding'
import { parameterMeantBy } from '../spelling'
import { isCondition, readPath, type Place, type Subject } from '../subject'
import { misspeltKeywords } from './keywords'

const FOREIGN_TYPES: Record<string, string> = {
  str: 'string',
  text: 'string',
  int: 'integer',
  float: 'number',
  double: 'number',
  bool: 'boolean',
  list: 'array',
  tuple: 'array',
  dict: 'object',
}
const BOUNDS = [
  ['minimum', 'maximum'],
  ['minLength', 'maxLength'],
  ['minItems', 'maxItems'],
] as const

export function* checkSchema({ parameters, places }: Subject): Generator<Remark> {
  if (parameters.type === undefined) {
    const path = ['parameters', 'type']
    const message = 'The root of the parameters must have the type `object`.'
    yield {
      rule: 'broken-schema',
      path,
      message,
      fix: setting('Set it', ['parameters'], { type: 'object', ...parameters }),
    }
  }
  for (const { path, message } of schemaProblems(parameters))
    yield { rule: 'broken-schema', path: ['parameters', ...path], message, fix: repairOf(parameters, path) }
  for (const place of places) {
    yield* misspeltKeywords(place)
    yield* impossibleValues(place)
    yield* undefinedRequired(place, parameters)
  }
}

/** Mends what a schema carried over from Python. */
function repairOf(root: JsonObject, path: Path): QuickFix | undefined {
  const value = valueAt(root, path)
  if (typeof value !== 'string' || path.at(-1) !== 'type') return undefined
  const type = own(FOREIGN_TYPES, value.toLowerCase()) ?? JSON_TYPES.find((name) => name === value.toLowerCase())
  const isAllowed = type && (path.length > 1 || type === 'object')
  return isAllowed ? setting(`Write \`${type}\``, ['parameters', ...path], type) : undefined
}

function* impossibleValues({ node, path, label }: Place): Generator<Remark> {
  const rule = 'impossible-value'
  for (const [lower, upper] of BOUNDS) {
    const [least, most] = [node[lower], node[upper]]
    if (isNumeric(least) && isNumeric(most) && least > most)
      yield { rule, path: [...path, lower], message: `${label} has a \`${lower}\` above its \`${upper}\`.` }
  }
  if (!Array.isArray(node.enum)) return
  const at = [...path, 'enum']
  if (node.enum.length === 0) yield { rule, path: at, message: `${label} has an empty enum, so no value is valid.` }
  const types = [node.type].flat()
  if (!types.every((type) => typeof type === 'string' && JSON_TYPES.includes(type))) return
  const fits = (value: Json): boolean =>
    types.includes(typeName(value)) || (types.includes('integer') && Number.isInteger(value))
  const mismatch = node.enum.find((value) => !fits(value))
  if (mismatch === undefined) return
  const belongsToItems = node.type === 'array' && isObject(node.items) && !node.items.enum && !node.enum.some(fits)
  const changes = [{ path: at }, { path: [...path, 'items', 'enum'], value: node.enum }]
  yield {
    rule,
    path: at,
    message: `The enum of ${label} holds ${quote(mismatch)}, which its type, ${types.join(' or ')}, refuses.`,
    fix: belongsToItems ? { title: 'Move the enum to its items', changes } : undefined,
  }
}

function* undefinedRequired({ node, path }: Place, root: JsonObject): Generator<Remark> {
  // A branch may require what its parent defines.
  const isBranch = isCondition(path) || readPath(path).keywords.at(-2)?.endsWith('Of')
  const { required } = node
  if (!Array.isArray(required) || isBranch || node.patternProperties || node.anyOf || node.oneOf) return
  const defined = propertiesOf(cursorAt(root, node)).map(([name]) => name)
  for (const [index, key] of required.entries()) {
    if (typeof key !== 'string' || defined.includes(key)) continue
    const at = [...path, 'required', index]
    const { meant, isCertain } = parameterMeantBy(
      key,
      defined.filter((name) => !required.includes(name)),
    )
    yield {
      rule: 'undefined-required',
      path: at,
      message: `\`${key}\` is required, and is not among the properties.${meant ? ` Did you mean \`${meant}\`?` : ''}`,
      fix: isCertain ? setting(`Require \`${meant}\` instead`, at, meant) : undefined,
    }
  }
}
