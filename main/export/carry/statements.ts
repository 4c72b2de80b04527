import { parse } from '@babel/parser'
import type * as t from '@babel/types'

/** A name that a module takes from another. `name` is what the other exports. */
export interface Imported {
  from: string
  name: string
  isType: boolean
}

/** One top-level statement of a TypeScript module. */
export interface Statement {
  node: t.Statement
  /** With the comments and blank lines before it. */
  text: string
  declares: string[]
  uses: Set<string>
}

export interface ModuleOutline {
  /** By local name. */
  imports: Map<string, Imported>
  importLines: { names: string[]; text: string }[]
  /** All but the imports of names. */
  statements: Statement[]
}

export function outlineOf(source: string): ModuleOutline {
  const outline: ModuleOutline = { imports: new Map(), importLines: [], statements: [] }
  let end = 0
  for (const node of parse(source, { sourceType: 'module', plugins: ['typescript'], attachComment: false }).program
    .body) {
    const text = source.slice(end, (end = node.end!))
    if (node.type !== 'ImportDeclaration' || node.specifiers.length === 0) {
      outline.statements.push({ node, text, declares: declaredBy(node), uses: new Set(freeNames(node)) })
      continue
    }
    outline.importLines.push({ names: node.specifiers.map(({ local }) => local.name), text: text.trim() })
    for (const specifier of node.specifiers) {
      const isNamed = specifier.type === 'ImportSpecifier'
      outline.imports.set(specifier.local.name, {
        from: node.source.value,
        name: isNamed
          ? (specifier.imported as t.Identifier).name
          : specifier.type === 'ImportDefaultSpecifier'
            ? 'default'
            : '*',
        isType: node.importKind === 'type' || (isNamed && specifier.importKind === 'type'),
      })
    }
  }
  return outline
}

function declaredBy(node: t.Node | null | undefined): string[] {
  if (!node) return []
  switch (node.type) {
    case 'Identifier':
      return [node.name]
    case 'ExportNamedDeclaration':
      return declaredBy(node.declaration)
    case 'VariableDeclaration':
      return node.declarations.flatMap(declaredBy)
    case 'ObjectPattern':
      return node.properties.flatMap((member) => declaredBy(member.type === 'RestElement' ? member : member.value))
    case 'ArrayPattern':
      return node.elements.flatMap(declaredBy)
    case 'AssignmentPattern':
      return declaredBy(node.left)
    case 'RestElement':
      return declaredBy(node.argument)
    default:
      return 'id' in node ? declaredBy(node.id) : []
  }
}

/** The names that a node uses and does not bind itself. */
function freeNames(node: t.Node): string[] {
  const fields = node as unknown as Record<string, t.Node | t.Node[] | undefined>
  const at = (key: string): t.Node[] => [fields[key] ?? []].flat().filter((child) => typeof child?.type === 'string')
  const isLabel = (key: string): boolean =>
    key === 'label' ||
    (node.type === 'TSQualifiedName' && key === 'right') ||
    (['key', 'property'].includes(key) && !fields.computed)
  const locals = [...(node.type === 'BlockStatement' ? at('body') : []), ...at('init'), ...at('left')].filter(
    ({ type }) => type.endsWith('Declaration'),
  )
  const bound = [...at('params'), ...at('parameters'), ...at('param'), ...locals].flatMap(declaredBy)
  const inner = Object.keys(node).flatMap((key) => (isLabel(key) ? [] : at(key).flatMap(freeNames)))
  return [...(node.type === 'Identifier' ? [node.name] : []), ...inner.filter((name) => !bound.includes(name))]
}
