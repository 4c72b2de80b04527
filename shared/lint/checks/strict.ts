import { isObject, type JsonObject } from '../../json'
import { followRef, walkSchema } from '../../schema/navigate'
import { listNames } from '../../text'
import { setting, type Remark } from '../finding'
import { readPath, type Place, type Subject } from '../subject'

const rule = 'strict-schema'
const REFUSED_BY_OPENAI = `oneOf not if patternProperties uniqueItems contains dependentRequired dependentSchemas
  minProperties maxProperties prefixItems propertyNames unevaluatedItems unevaluatedProperties`.split(/\s+/)
const MOST_LEVELS = 10
const MOST_ENUM_VALUES = 1000

export function* checkOpenAiStrict({ parameters, places }: Subject): Generator<Remark> {
  const mode = 'OpenAI’s strict mode'
  if (parameters.anyOf)
    yield { rule, path: ['parameters', 'anyOf'], message: `${mode} takes no \`anyOf\` at the root.` }
  for (const place of places) {
    const { node, path, label } = place
    yield* checkShape(place, mode, REFUSED_BY_OPENAI)
    const required = Array.isArray(node.required) ? node.required : []
    const optional = Object.keys(isObject(node.properties) ? node.properties : {}).filter(
      (key) => !required.includes(key),
    )
    if (optional.length > 0) {
      const message = `${mode} needs every property required. Require ${listNames(optional)}, and allow null for “none”.`
      yield { rule, path: [...path, 'required'], message }
    }
    if (node.format === 'uri')
      yield { rule, severity: 'warning', path: [...path, 'format'], message: `${mode} has refused \`format: uri\`.` }
    if (node.properties && readPath(path).names.length === MOST_LEVELS)
      yield { rule, severity: 'warning', path, message: `${label} nests past the ${MOST_LEVELS} levels of ${mode}.` }
  }
  if (places.flatMap(({ node }) => node.enum ?? []).length > MOST_ENUM_VALUES)
    yield { rule, severity: 'warning', path: ['parameters'], message: `${mode} takes up to 1,000 enum values in all.` }
}

export function* checkAnthropicStrict({ parameters, places }: Subject): Generator<Remark> {
  const mode = 'Anthropic’s strict mode'
  for (const place of places) {
    yield* checkShape(place, mode, ['oneOf', 'not'])
    if (isRecursive(parameters, place.node))
      yield { rule, path: [...place.path, '$ref'], message: `${place.label} is recursive, which ${mode} refuses.` }
  }
}

function* checkShape({ node, path, label }: Place, mode: string, refused: string[]): Generator<Remark> {
  for (const keyword of refused.filter((key) => key in node))
    yield { rule, path: [...path, keyword], message: `${label} uses \`${keyword}\`, which ${mode} refuses.` }
  if (![node.type].flat().includes('object') || node.additionalProperties === false) return
  const at = [...path, 'additionalProperties']
  // Closing an object that is meant to take any key would leave it able to hold nothing.
  const isSafe = node.additionalProperties === undefined && isObject(node.properties)
  yield {
    rule,
    path: at,
    message: `${label} must have \`additionalProperties: false\` in ${mode}.`,
    fix: isSafe ? setting('Close the object', at, false) : undefined,
  }
}

function isRecursive(root: JsonObject, start: JsonObject): boolean {
  const references = new Set(typeof start.$ref === 'string' ? [start.$ref] : [])
  for (const reference of references) {
    for (const { node } of walkSchema(followRef(root, reference))) {
      if (node === start) return true
      if (typeof node.$ref === 'string') references.add(node.$ref)
    }
  }
  return false
}
