import { UserError } from '#shared/errors'
import type { WordingPlace } from '#shared/import/found'
import { stemOf, toToolName } from '#shared/import/names'
import { isObject, jsonEqual, unlessEmpty, withValueAt, type Json, type JsonObject } from '#shared/json'
import { toJson } from '#shared/json-text'
import { entryOf } from '#shared/maps'
import { nameClaimer } from '#shared/names'
import { SCHEMA_MAPS, SCHEMA_SLOTS, walkSchema } from '#shared/schema/navigate'
import { retypeSchemaValues } from '#shared/schema/retype'
import { allowNull, readDraft4Bounds } from '#shared/schema/validator'
import type { Part } from './document'
import { branchesIn, fieldsOf, keywordIn, layersOf, placeOf, valueIn } from './layers'

/** Keywords that only lead to other layers, or that are for documentation sites and would cost a model tokens. */
const LEFT_OUT =
  /^(x-.*|xml|externalDocs|discriminator|readOnly|writeOnly|allOf|definitions|\$(ref|defs|id|schema|anchor))$/
/** Keywords that say nothing of a value's shape. The nearest layer's wins. */
const ANNOTATION = /^(description|title|default|examples?|deprecated|nullable)$/
/** What Swagger 2 writes into a parameter beside its schema. */
const PARAMETER_KEYS = /^(name|in|collectionFormat|allowEmptyValue)$/
/** Holds where a schema's description is written, until the schema has found its place in the tool. */
const WORDING = 'x-wording'
/** An API whose every object links to every other would otherwise put all of itself into each tool. */
const MOST_SCHEMAS = 500

interface Target {
  name: string
  layers: Part[]
  readOnlyAbove: string[]
  uses: number
  schema?: JsonObject
}

/** Turns the document's schemas into one JSON Schema for a tool, which needs nothing of the document. */
export class SchemaBuilder {
  /** What `$ref`s and `allOf`s stand for, by the places of their layers. */
  #targets = new Map<string, Target>()

  /** `description` is that of the parameter or the body which holds the schema. */
  convert(schemas: Part[], description?: Part, readOnlyAbove: string[] = []): JsonObject {
    const layers = layersOf(schemas)
    const shapes = layers.filter(({ value }) =>
      Object.keys(value!).some((key) => !LEFT_OUT.test(key) && !ANNOTATION.test(key)),
    )
    const [nearest] = shapes
    const written = [...(description ? [description] : []), ...keywordIn(layers, 'description')]
    // Where there is none, one that is added should be this tool's own.
    const wording = written.find(({ text }) => text) ?? description ?? layers[0]?.own('description')
    const notes = annotationsOf(layers, wording)
    if (!nearest) return notes
    if (layers.length === 1 && readOnlyAbove.length === 0) return { ...this.#merge(shapes, []), ...notes }

    const key = toJson([shapes.map(placeOf), readOnlyAbove])
    const named = layers.find(({ path }) => /schemas|definitions|\$defs/.test(String(path.at(-2))) || path.length < 2)
    const name = String((named ?? nearest).path.at(-1) ?? stemOf((named ?? nearest).file))
    entryOf(this.#targets, key, () => ({ name, layers: shapes, readOnlyAbove, uses: 0 })).uses++
    if (this.#targets.size > MOST_SCHEMAS)
      throw new UserError(`Its parameters refer to more than ${MOST_SCHEMAS} schemas.`)
    return { $ref: key, ...notes }
  }

  /**
   * What a `$ref` names is written in its place, where that repeats no further `$ref`; the rest, recursion included,
   * goes to `$defs`. So the result cannot grow exponentially.
   */
  finish(root: JsonObject): { parameters: JsonObject; places: WordingPlace[] } {
    for (const target of this.#targets.values()) target.schema = this.#merge(target.layers, target.readOnlyAbove)
    const claim = nameClaimer([], '_')
    const shared = [...this.#targets].filter(
      ([, { uses, schema }]) => uses > 1 && [...walkSchema(schema)].some(({ node }) => node.$ref),
    )
    const names = new Map(shared.map(([key, { name }]) => [key, claim(toToolName(name))]))
    const expand = (start: JsonObject): JsonObject => {
      const copy = structuredClone(start)
      // Listed first, so that what is written in place is not walked again.
      for (const { node } of Array.from(walkSchema(copy))) {
        const { $ref: key, ...notes } = node
        if (typeof key !== 'string') continue
        const inPlace = names.has(key) ? { $ref: `#/$defs/${names.get(key)}` } : expand(this.#targets.get(key)!.schema!)
        for (const keyword of Object.keys(node)) delete node[keyword]
        Object.defineProperties(node, Object.getOwnPropertyDescriptors({ ...inPlace, ...notes }))
      }
      return copy
    }
    const definitions = Object.fromEntries(shared.map(([key, { schema }]) => [names.get(key)!, expand(schema!)]))
    const parameters = withValueAt(expand(root), ['$defs'], unlessEmpty(definitions))
    for (const { node } of Array.from(walkSchema(parameters))) {
      if (node.nullable) allowNull(node)
      delete node.nullable
    }
    const places = Array.from(walkSchema(parameters)).flatMap(({ node, path }) => {
      const place = node[WORDING] as Omit<WordingPlace, 'path'> | undefined
      delete node[WORDING]
      return place ? [{ path: ['parameters', ...path, 'description'], ...place }] : []
    })
    return { parameters: retypeSchemaValues(parameters, undefined), places }
  }

  /** The layers as one schema, since many providers take no `allOf`. Only what they disagree on stays in one. */
  #merge(layers: Part[], readOnlyAbove: string[]): JsonObject {
    const { properties, required, readOnly } = fieldsOf(layers, readOnlyAbove)
    const keywords = new Set(layers.toReversed().flatMap(({ value }) => Object.keys(value!)))
    const merged = new Map<string, Json>()
    const others: Json[] = []
    for (const keyword of keywords) {
      if (LEFT_OUT.test(keyword) || ANNOTATION.test(keyword) || PARAMETER_KEYS.test(keyword)) continue
      const parts = keywordIn(layers, keyword)
      const hasSchemas = parts.every(({ value }) => isObject(value))
      if (keyword === 'properties')
        merged.set(keyword, Object.fromEntries(Array.from(properties, ([key, schemas]) => [key, this.#child(schemas)])))
      else if (keyword === 'required') merged.set(keyword, required)
      else if (hasSchemas && ['items', 'additionalProperties'].includes(keyword))
        merged.set(keyword, this.convert(parts))
      else {
        const [first, ...rest] = parts.map((part) => this.#keyword(keyword, part, readOnly))
        // Branches that a discriminator tells apart, or that all take null, may overlap.
        const isLoose = keyword === 'oneOf' && !keywords.has('anyOf') && mayOverlap(layers)
        const name = isLoose ? 'anyOf' : keyword
        merged.set(name, first!)
        for (const value of rest) if (!jsonEqual(value, first) && keyword !== 'format') others.push({ [name]: value })
      }
    }
    if (required.length === 0) merged.delete('required')
    const schema = Object.fromEntries(others.length > 0 ? merged.set('allOf', others) : merged)
    readDraft4Bounds(schema)
    return schema
  }

  #keyword(keyword: string, part: Part, readOnly: string[]): Json {
    if (SCHEMA_MAPS.includes(keyword))
      return Object.fromEntries(part.entries().map(([key, item]) => [key, this.#child([item])]))
    if (!SCHEMA_SLOTS.includes(keyword)) return keyword === 'const' ? part.value! : part.target.value!
    if (!Array.isArray(part.value)) return this.#child([part])
    return part.items().map((item) => this.#child([item], keyword.endsWith('Of') ? readOnly : []))
  }

  #child(schemas: Part[], readOnlyAbove?: string[]): Json {
    const { value } = schemas[0]!
    return typeof value === 'boolean' ? value : this.convert(schemas, undefined, readOnlyAbove)
  }
}

function isNullable(layers: Part[]): boolean {
  return (valueIn(layers, 'nullable') ?? valueIn(layers, 'x-nullable')) === true
}

function mayOverlap(layers: Part[]): boolean {
  const nullable = branchesIn(layers).filter((branch) => isNullable(layersOf([branch])))
  return valueIn(layers, 'discriminator') !== undefined || nullable.length > 0
}

function annotationsOf(layers: Part[], wording: Part | undefined): JsonObject {
  const [example, examples] = [valueIn(layers, 'example'), valueIn(layers, 'examples')]
  const notes = {
    title: valueIn(layers, 'title'),
    description: wording?.text,
    default: valueIn(layers, 'default'),
    examples: Array.isArray(examples) ? examples : example === undefined ? undefined : [example],
    deprecated: valueIn(layers, 'deprecated'),
    nullable: isNullable(layers) || undefined,
    [WORDING]: wording && { file: wording.target.file, pointer: wording.target.pointer },
  }
  return Object.fromEntries(Object.entries(notes).filter(([, value]) => value !== undefined)) as JsonObject
}
