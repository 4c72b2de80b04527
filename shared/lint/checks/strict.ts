import { asText, isObject, type Json, type JsonObject } from '../../json'
import { followRef, walkSchema } from '../../schema/navigate'
import { listNames } from '../../text'
import { setting, type Remark } from '../finding'
import { readPath, type Place, type Subject } from '../subject'

const rule = 'strict-schema'
const REFUSED_BY_BOTH = `oneOf not if patternProperties uniqueItems contains dependencies dependentRequired
  dependentSchemas minProperties maxProperties prefixItems propertyNames unevaluatedItems unevaluatedProperties`
const REFUSED_BY_OPENAI = `${REFUSED_BY_BOTH} allOf then else minContains maxContains contentEncoding contentMediaType
  contentSchema $anchor $dynamicAnchor $dynamicRef $recursiveAnchor $recursiveRef`.split(/\s+/)
const REFUSED_BY_ANTHROPIC = `${REFUSED_BY_BOTH} minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength
  maxLength maxItems`.split(/\s+/)
const OPENAI_FORMATS = ['date-time', 'time', 'date', 'duration', 'email', 'hostname', 'ipv4', 'ipv6', 'uuid']
const ANTHROPIC_FORMATS = [...OPENAI_FORMATS, 'uri']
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
    if (hasOtherFormat(node, OPENAI_FORMATS)) {
      const message = `${mode} has refused \`format: ${asText(node.format!)}\`.`
      yield { rule, severity: 'warning', path: [...path, 'format'], message }
    }
    if (node.properties && readPath(path).names.length === MOST_LEVELS)
      yield { rule, severity: 'warning', path, message: `${label} nests past the ${MOST_LEVELS} levels of ${mode}.` }
  }
  if (places.flatMap(({ node }) => node.enum ?? []).length > MOST_ENUM_VALUES)
    yield { rule, severity: 'warning', path: ['parameters'], message: `${mode} takes up to 1,000 enum values in all.` }
}

export function* checkAnthropicStrict({ parameters, places }: Subject): Generator<Remark> {
  const mode = 'Anthropic’s strict mode'
  for (const place of places) {
    yield* checkShape(place, mode, REFUSED_BY_ANTHROPIC)
    const { node, path, label } = place
    const { minItems, format, enum: members, anyOf, allOf } = node
    const isNested = (branch: Json): boolean =>
      isObject(branch) && ['$ref', 'anyOf', 'allOf'].some((key) => key in branch)
    const refusals = {
      minItems: Number(minItems) > 1 && 'has a `minItems` above 1',
      format: hasOtherFormat(node, ANTHROPIC_FORMATS) && `has \`format: ${asText(format!)}\``,
      enum:
        Array.isArray(members) &&
        members.some((one) => isObject(one) || Array.isArray(one)) &&
        'has an object or a list in its enum',
      anyOf: anyOf && (node.type ?? node.properties) && 'has `anyOf` beside `type` or `properties`',
      allOf:
        Array.isArray(allOf) &&
        allOf.length > 1 &&
        allOf.some(isNested) &&
        'joins a `$ref` or a union with other schemas',
      $ref: isRecursive(parameters, node) && 'is recursive',
    }
    for (const [keyword, fault] of Object.entries(refusals))
      if (typeof fault === 'string')
        yield { rule, path: [...path, keyword], message: `${label} ${fault}, which ${mode} refuses.` }
  }
}

function hasOtherFormat({ type, format }: JsonObject, known: string[]): boolean {
  return [type].flat().includes('string') && typeof format === 'string' && !known.includes(format)
}

function* checkShape({ node, path, label }: Place, mode: string, refused: string[]): Generator<Remark> {
  for (const keyword of refused.filter((key) => key in node))
    yield { rule, path: [...path, keyword], message: `${label} uses \`${keyword}\`, which ${mode} refuses.` }
  if (![node.type].flat().includes('object') || node.additionalProperties === false) return
  const at = [...path, 'additionalProperties']
  // Closing an object that is meant to take any key would leave it able to hold nothing.
  // Nor may one be closed that gets more properties from a branch, or is one.
  const isWhole = !['allOf', 'anyOf', 'oneOf', '$ref', 'if'].some((key) => key in node) && path.at(-2) !== 'allOf'
  const isSafe = node.additionalProperties === undefined && isObject(node.properties) && isWhole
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
