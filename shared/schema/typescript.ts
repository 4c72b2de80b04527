import { isObject, type Json, type JsonObject } from '../json'
import { toJson } from '../json-text'
import { followRef } from './navigate'

/**
 * The TypeScript type of the arguments that a body receives. A key with a default is always there, since defaults
 * are filled in first. A recursive `$ref` is `unknown` from its second level on.
 */
export function argumentsType(root: JsonObject): string {
  const render = (node: Json | undefined, indent: string, refs: string[]): string => {
    if (!isObject(node)) return node === false ? 'never' : 'unknown'
    if (node.nullable === true || node['x-nullable'] === true)
      return `${render({ ...node, nullable: false, 'x-nullable': false }, indent, refs)} | null`
    const inner = (child: Json | undefined): string => render(child, indent, refs)
    if (typeof node.$ref === 'string') {
      return refs.includes(node.$ref) ? 'unknown' : render(followRef(root, node.$ref), indent, [...refs, node.$ref])
    }
    const literals = node.const === undefined ? node.enum : [node.const]
    if (Array.isArray(literals)) return union(literals.map((value) => toJson(value)))
    const branches = node.anyOf ?? node.oneOf
    if (Array.isArray(branches) && !node.properties) return union(branches.map(inner))
    if (Array.isArray(node.allOf) && !node.properties)
      return node.allOf.map((part) => `(${inner(part)})`).join(' & ') || 'unknown'
    const types = [node.type ?? (node.properties || node === root ? 'object' : 'unknown')].flat()
    return union(
      types.map((type) => {
        if (type === 'object') return objectType(node, indent, (child) => render(child, `${indent}  `, refs))
        if (type === 'array')
          return /^\w+$/.test(inner(node.items)) ? `${inner(node.items)}[]` : `Array<${inner(node.items)}>`
        if (type === 'integer') return 'number'
        return ['string', 'number', 'boolean', 'null'].includes(String(type)) ? String(type) : 'unknown'
      }),
    )
  }
  return render(root, '', [])
}

function union(types: string[]): string {
  return [...new Set(types)].join(' | ') || 'never'
}

function objectType(node: JsonObject, indent: string, render: (child: Json | undefined) => string): string {
  const properties = Object.entries(isObject(node.properties) ? node.properties : {})
  if (properties.length === 0) {
    return `Record<string, ${isObject(node.additionalProperties) ? render(node.additionalProperties) : 'unknown'}>`
  }
  const required = Array.isArray(node.required) ? node.required : []
  const lines = properties.flatMap(([key, child]) => {
    const { description, default: fallback } = isObject(child) ? child : ({} as JsonObject)
    const name = /^[A-Za-z_$][\w$]*$/.test(key) ? key : toJson(key)
    const member = `${name}${required.includes(key) || fallback !== undefined ? '' : '?'}: ${render(child)}`
    if (typeof description !== 'string' || description === '') return [member]
    return [`/** ${description.replaceAll('*/', '*\\/').replace(/\s+/g, ' ')} */`, member]
  })
  return `{\n${lines.map((line) => `${indent}  ${line}\n`).join('')}${indent}}`
}
