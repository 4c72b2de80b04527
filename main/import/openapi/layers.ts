// A document's schema is the sum of its layers: itself, what its `$ref` names, and the members of its `allOf`.
import { isObject, type Json } from '#shared/json'
import { entryOf } from '#shared/maps'
import type { Part } from './document'

export function placeOf({ file, pointer }: Part): string {
  return `${file}#${pointer}`
}

/** Each before those that it is built on, so that the nearest description comes first. */
export function layersOf(schemas: Part[]): Part[] {
  const layers = new Map<string, Part>()
  const add = (schema: Part): void => {
    if (!isObject(schema.value) || layers.has(placeOf(schema))) return
    layers.set(placeOf(schema), schema)
    const [, target] = schema.chain
    // A later member refines an earlier one.
    for (const next of [...schema.own('allOf').items().reverse(), ...(target ? [target] : [])]) add(next)
  }
  schemas.forEach(add)
  return [...layers.values()]
}

/** The keyword in each layer that has it. */
export function keywordIn(layers: Part[], keyword: string): Part[] {
  return layers.map((layer) => layer.own(keyword)).filter(({ value }) => value !== undefined)
}

export function valueIn(layers: Part[], keyword: string): Json | undefined {
  return keywordIn(layers, keyword)[0]?.value
}

export function branchesIn(layers: Part[]): Part[] {
  return ['oneOf', 'anyOf'].flatMap((keyword) => keywordIn(layers, keyword).flatMap((union) => union.items()))
}

function isReadOnly(schemas: Part[], depth = 3): boolean {
  const layers = layersOf(schemas)
  const stated = valueIn(layers, 'readOnly')
  if (stated !== undefined || depth === 0) return stated === true
  const branches = branchesIn(layers).filter((branch) => branch.get('type').value !== 'null')
  return branches.length > 0 && branches.every((branch) => isReadOnly([branch], depth - 1))
}

/** An object's properties in all its layers, each with every schema that is given for it. */
function propertiesIn(layers: Part[]): Map<string, Part[]> {
  const properties = new Map<string, Part[]>()
  for (const map of keywordIn(layers, 'properties').reverse())
    for (const [key, schema] of map.entries()) entryOf(properties, key, () => []).unshift(schema)
  return properties
}

export interface Fields {
  properties: Map<string, Part[]>
  required: string[]
  readOnly: string[]
}

/** What a request may hold of an object. `readOnlyAbove` is what the schema around a union's branch has marked. */
export function fieldsOf(layers: Part[], readOnlyAbove: string[] = []): Fields {
  const properties = propertiesIn(layers)
  const inBranches = branchesIn(layers).map((branch) => propertiesIn(layersOf([branch])))
  const listed = keywordIn(layers, 'required')
    .reverse()
    .flatMap((list) => list.items().flatMap(({ text }) => text ?? []))
  const readOnly = [...new Set([...properties.keys(), ...listed, ...readOnlyAbove])].filter((key) => {
    if (readOnlyAbove.includes(key) || isReadOnly(properties.get(key) ?? [])) return true
    const declared = inBranches.filter((branch) => branch.has(key))
    return declared.length > 0 && declared.every((branch) => isReadOnly(branch.get(key)!))
  })
  for (const key of readOnly) properties.delete(key)
  return { properties, required: [...new Set(listed)].filter((key) => !readOnly.includes(key)), readOnly }
}
