import { definitionOf, type Definition, type Tool } from '../format/tool'
import { isObject, type Json, type JsonObject, type Path } from '../json'
import { cursorAt, layersOf, walkSchema } from '../schema/navigate'

/** A schema inside a tool. `path` starts at the tool. */
export interface Place {
  node: JsonObject
  path: Path
  /** The parameter that it belongs to, as a code span, or "The schema". */
  label: string
}

export interface Parameter extends Place {
  name: string
  description: string
  /** The first type that it allows, `null` aside. */
  type: string | undefined
  /** A keyword of its own, or else of what it refers to or of a branch of its union. */
  keyword(name: string): Json | undefined
  siblings: string[]
}

/** A tool taken apart once, for all the checks. */
export interface Subject extends Definition {
  places: Place[]
  /** Nested ones too. */
  allParameters: Parameter[]
}

/** Properties under these restrict parameters that are defined elsewhere. */
const CONDITIONS = ['if', 'then', 'else', 'not', 'dependentSchemas']

export function subjectOf(id: string, tool: Tool): Subject {
  const definition = definitionOf(id, tool)
  const root = definition.parameters
  const places = Array.from(walkSchema(root), ({ node, path }) => placeAt(node, ['parameters', ...path]))
  const allParameters = places.flatMap(({ node: { properties }, path }) => {
    if (!isObject(properties) || isCondition(path)) return []
    return Object.entries(properties).flatMap(([name, node]): Parameter[] => {
      if (!isObject(node)) return []
      const branches = [node.anyOf, node.oneOf].flat().filter((branch) => isObject(branch) && branch.type !== 'null')
      const layers = [node, ...branches].flatMap((branch) => layersOf(cursorAt(root, branch)))
      const keyword = (key: string): Json | undefined => layers.find((layer) => Object.hasOwn(layer, key))?.[key]
      const description = keyword('description')
      return [
        {
          ...placeAt(node, [...path, 'properties', name]),
          name,
          description: typeof description === 'string' ? description : '',
          type: [keyword('type')].flat().find((type): type is string => typeof type === 'string' && type !== 'null'),
          keyword,
          siblings: Object.keys(properties).filter((other) => other !== name),
        },
      ]
    })
  })
  return { ...definition, places, allParameters }
}

function placeAt(node: JsonObject, path: Path): Place {
  const { names } = readPath(path)
  return { node, path, label: names.length > 0 ? `\`${names.join('.')}\`` : 'The schema' }
}

export function isCondition(path: Path): boolean {
  return readPath(path).keywords.some((keyword) => CONDITIONS.includes(keyword))
}

/** Tells the names in a schema's path from its keywords: a parameter may be called `properties` or `if`. */
export function readPath(path: Path): { names: string[]; keywords: string[] } {
  const names: string[] = []
  const keywords: string[] = []
  for (let index = 0; index < path.length; index++) {
    const keyword = String(path[index])
    keywords.push(keyword)
    if (['properties', '$defs', 'definitions'].includes(keyword) && index + 1 < path.length)
      names.push(String(path[++index]))
  }
  return { names, keywords }
}

/** The tool's description and those of its parameters, where they are written. */
export function descriptionsOf({ description, places }: Subject): { text: string; path: Path }[] {
  const inner = places.flatMap(({ node, path }) =>
    typeof node.description === 'string' ? [{ text: node.description, path: [...path, 'description'] }] : [],
  )
  return [{ text: description, path: ['description'] }, ...inner]
}
