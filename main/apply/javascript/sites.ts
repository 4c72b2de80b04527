// Where a description can be added in TypeScript or JavaScript.
import type { Node as BabelNode, ObjectExpression, ObjectProperty } from '@babel/types'
import type { Path } from '#shared/json'
import { parameterOf, type Outline, type Parameter, type Site } from '../places'
import { addItem, indentAt, insert, lineEndOf, replace, startsLine, type Range, type SourceFile } from '../text/splices'
import { scriptQuoting } from './quoting'

export type Node = BabelNode & Range

export interface Script {
  file: SourceFile
  parents: Map<Node, Node | undefined>
}

const TOOL_KEYS = ['schema', 'inputSchema', 'parameters', 'execute', 'func']
const MAY_BE_SCHEMA = /^(CallExpression|Identifier|MemberExpression|ParenthesizedExpression)$/

export function keyOf(node: BabelNode | undefined): string | undefined {
  if ((node?.type !== 'ObjectProperty' && node?.type !== 'ClassProperty') || node.computed) return undefined
  return node.key.type === 'Identifier' ? node.key.name : node.key.type === 'StringLiteral' ? node.key.value : undefined
}

export function methodOf(node?: BabelNode): { name: string; object: BabelNode; args: BabelNode[] } | undefined {
  if (node?.type !== 'CallExpression' || node.callee.type !== 'MemberExpression') return undefined
  const { object, property } = node.callee
  return property.type === 'Identifier' ? { name: property.name, object, args: node.arguments } : undefined
}

function memberOf(node: BabelNode | null | undefined, key: string | number): BabelNode | null | undefined {
  if (node?.type === 'TSAsExpression' || node?.type === 'TSSatisfiesExpression') return memberOf(node.expression, key)
  if (node?.type === 'ArrayExpression') return node.elements[Number(key)]
  const property = node?.type === 'ObjectExpression' && node.properties.find((each) => keyOf(each) === key)
  return property ? (property as ObjectProperty).value : undefined
}

function objectAt(node: BabelNode | null | undefined, path: Path): (ObjectExpression & Range) | undefined {
  const found = path.reduce(memberOf, node)
  if (found?.type === 'TSAsExpression' || found?.type === 'TSSatisfiesExpression') return objectAt(found.expression, [])
  return found?.type === 'ObjectExpression' ? (found as ObjectExpression & Range) : undefined
}

export function scriptSites({ file, parents }: Script): Outline['sitesFor'] {
  const nodes = [...parents.keys()]
  const marks = nodes.flatMap((node) => (node.type === 'StringLiteral' ? file.text[node.start] : []))
  const { quote } = scriptQuoting(marks.filter((mark) => mark === "'").length * 2 > marks.length ? "'" : '"')

  /** The key goes after the last of `after` that the object has. */
  const inObject = (object: ObjectExpression & Range, after: string[]): Site => {
    const properties = object.properties as Node[]
    const old = memberOf(object, 'description') as Node | undefined
    const index = properties.findLastIndex((property) => after.includes(keyOf(property) ?? ''))
    const hasQuotedKeys = properties.length > 0 && properties.every(({ start }) => /['"]/.test(file.text[start]!))
    const key = hasQuotedKeys ? quote('description') : 'description'
    return {
      file,
      start: (old ?? object).start,
      write(text = '') {
        if (!old) return [[addItem(file, properties, index, object.end - 1, `${key}: ${quote(text)}`)]]
        return old.type === 'StringLiteral' && old.value === '' ? [[replace(file, old, quote(text))]] : []
      },
    }
  }

  /** `name` is set for the shorthand `{ city }`. */
  const onSchema = (schema: Node, name?: string): Site => {
    const last = schema.type === 'CallExpression' && schema.callee.type === 'MemberExpression' && schema.callee.property
    const dot = last ? last.start! - 1 : undefined
    const gap = dot !== undefined && startsLine(file, dot) ? lineEndOf(file) + indentAt(file, dot) : ''
    const key = name ? `${name}: ` : ''
    return {
      file,
      start: schema.start,
      write: (text = '') => [
        [
          ...(key ? [insert(file, schema.start, key)] : []),
          insert(file, schema.end, `${gap}.describe(${quote(text)})`),
        ],
      ],
      mark: (text) => [
        insert(file, schema.start, `${key}((schema) => schema?.describe?.(${quote(text)}) ?? schema)(`),
        insert(file, schema.end, ')'),
      ],
    }
  }

  const forParameter = ({ name, siblings, inside }: Parameter): Site[] =>
    nodes.flatMap((node) => {
      const holder = parents.get(node)
      if (node.type !== 'ObjectProperty' || keyOf(node) !== name || holder?.type !== 'ObjectExpression') return []
      const object = objectAt(node.value, inside)
      if (object)
        return memberOf(object, 'type') || keyOf(parents.get(holder)) === 'properties' ? inObject(object, ['type']) : []
      const keys = holder.properties.flatMap((property) => keyOf(property) ?? [])
      const isShape = keys.every((key) => siblings.includes(key)) || siblings.every((key) => keys.includes(key))
      if (!isShape && methodOf(parents.get(holder)) === undefined) return []
      const schemas = inside.length > 0 ? schemasInside(node.value) : [node.value]
      return schemas
        .filter(({ type }) => MAY_BE_SCHEMA.test(type))
        .map((schema) => onSchema(schema as Node, node.shorthand ? name : undefined))
    })

  const forTool = (): Site[] =>
    nodes.flatMap((node) => {
      if (node.type === 'ObjectExpression') {
        const isTool =
          TOOL_KEYS.some((key) => memberOf(node, key)) || methodOf(parents.get(node))?.name === 'registerTool'
        return isTool ? inObject(node, ['name', 'title']) : []
      }
      const { name, args = [] } = methodOf(node) ?? {}
      if (name !== 'tool' || args.length < 2 || !/Object|Function|Member|Identifier/.test(args[1]!.type)) return []
      const write: Site['write'] = (text = '') => [[addItem(file, args as Node[], 0, node.end - 1, quote(text))]]
      return { file, start: node.start, write }
    })

  return (field) => {
    const parameter = parameterOf(field)
    return parameter ? forParameter(parameter) : field.path.length === 1 ? forTool() : []
  }
}

/** What `z.array(...)`, `z.union([...])` and the like are given. */
function schemasInside(node: BabelNode | null): BabelNode[] {
  const { name = '', object, args = [] } = methodOf(node ?? undefined) ?? {}
  const items = args
    .flatMap<BabelNode | null>((arg) => (arg.type === 'ArrayExpression' ? arg.elements : arg))
    .filter((arg) => arg !== null)
  const given = /^(array|union|tuple|record|optional|nullable|or)$/.test(name) ? items : []
  return [...given, ...[...given, ...(object ? [object] : [])].flatMap(schemasInside)]
}
