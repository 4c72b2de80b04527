import { UserError } from '#shared/errors'
import { toToolName } from '#shared/import/names'
import { isObject, parsePointer, withValueAt, type Json, type JsonObject } from '#shared/json'
import { fromJson, toJson } from '#shared/json-text'
import { LIMITS } from '#shared/limits'
import { nameClaimer } from '#shared/names'
import { followRef, walkSchema } from '#shared/schema/navigate'
import { quote } from '#shared/text'

/** Keywords for documentation sites and code generators, which would only cost a model tokens. */
const NOT_FOR_MODELS = /^(x-.*|xml|externalDocs|discriminator|writeOnly)$/
/** An API whose every object links to every other would otherwise put all of itself into each tool. */
const MOST_SCHEMAS = 300

function targetOf(document: JsonObject, ref: string): JsonObject {
  if (!ref.startsWith('#'))
    throw new UserError(
      `The \`$ref\` ${quote(ref)} points outside the document, and is never fetched. Bundle the document into one file.`,
    )
  const target = followRef(document, ref)
  if (!isObject(target)) throw new UserError(`The \`$ref\` ${quote(ref)} points at nothing in the document.`)
  return target
}

/** The object itself, or the one that its `$ref` leads to. */
export function resolved(document: JsonObject, value: Json | undefined): JsonObject {
  let node = isObject(value) ? value : {}
  for (let hops = 0; typeof node.$ref === 'string'; hops++) {
    if (hops === LIMITS.nesting) throw new UserError(`The \`$ref\` ${quote(node.$ref)} only leads back to itself.`)
    const { $ref, ...siblings } = node
    node = { ...targetOf(document, $ref as string), ...siblings }
  }
  return node
}

function refsIn(schema: JsonObject): string[] {
  return [...walkSchema(schema)].flatMap(({ node }) => (typeof node.$ref === 'string' ? [node.$ref] : []))
}

/** A copy without what a request never holds. */
function forRequests(schema: JsonObject): JsonObject {
  const copy = fromJson(toJson(schema)) as JsonObject
  for (const { node } of walkSchema(copy)) {
    for (const keyword of Object.keys(node)) if (NOT_FOR_MODELS.test(keyword)) delete node[keyword]
    const { properties, required } = node
    if (!isObject(properties)) continue
    const readOnly = Object.keys(properties).filter(
      (key) => isObject(properties[key]) && properties[key].readOnly === true,
    )
    for (const key of readOnly) delete properties[key]
    if (Array.isArray(required)) node.required = required.filter((key) => !readOnly.includes(key as string))
  }
  return copy
}

/**
 * A schema that needs nothing of its document. What a `$ref` names is written in its place, where that repeats no
 * further `$ref`; the rest, recursion included, goes to `$defs`. So the result cannot grow exponentially.
 */
export function selfContained(document: JsonObject, schema: JsonObject): JsonObject {
  const root = forRequests(schema)
  const targets = new Map<string, { schema: JsonObject; uses: number }>()
  const pending = refsIn(root)
  for (const ref of pending) {
    if (!targets.has(ref)) {
      if (targets.size === MOST_SCHEMAS)
        throw new UserError(`Its parameters refer to more than ${MOST_SCHEMAS} schemas.`)
      const target = forRequests(targetOf(document, ref))
      targets.set(ref, { schema: target, uses: 0 })
      for (const next of refsIn(target)) pending.push(next)
    }
    targets.get(ref)!.uses++
  }
  const claim = nameClaimer([], '_')
  const shared = [...targets].filter(([, target]) => target.uses > 1 && refsIn(target.schema).length > 0)
  const names = new Map(shared.map(([ref]) => [ref, claim(toToolName(parsePointer(ref).at(-1) ?? ''))]))
  const expand = (start: JsonObject): JsonObject => {
    const copy = structuredClone(start)
    // Listed first, so that what is written in place is not walked again.
    for (const { node } of Array.from(walkSchema(copy))) {
      const { $ref: ref, ...siblings } = node
      if (typeof ref !== 'string') continue
      delete node.$ref
      const inPlace = names.has(ref) ? { $ref: `#/$defs/${names.get(ref)}` } : expand(targets.get(ref)!.schema)
      Object.defineProperties(node, Object.getOwnPropertyDescriptors({ ...inPlace, ...siblings }))
    }
    return copy
  }
  const definitions = shared.map(([ref, target]) => [names.get(ref), expand(target.schema)])
  return withValueAt(expand(root), ['$defs'], definitions.length > 0 ? Object.fromEntries(definitions) : undefined)
}
