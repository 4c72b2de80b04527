import type { Mistake } from '../errors'
import { asText, isNumeric, isObject, type Json, type JsonObject } from '../json'
import { quote, suggest } from '../text'
import { cursorAt, followRef, layersOf, walkSchema } from './navigate'
import { patternProblem } from './patterns'

export const JSON_TYPES = ['string', 'number', 'integer', 'boolean', 'array', 'object', 'null']

type Shape = [test: (value: Json) => boolean, name: string]
const isSchema = (value: Json): boolean => isObject(value) || typeof value === 'boolean'
const NUMBER: Shape = [isNumeric, 'a number']
const SCHEMA_LIST: Shape = [(value) => Array.isArray(value) && value.every(isSchema), 'a list of schemas']

const KEYWORD_SHAPES = new Map<string, Shape>([
  ['properties', [(value) => isObject(value) && Object.values(value).every(isSchema), 'a mapping of names to schemas']],
  ['required', [(value) => Array.isArray(value) && value.every((key) => typeof key === 'string'), 'a list of names']],
  ['items', [(value) => [value].flat().every(isSchema), 'a schema']],
  ['enum', [Array.isArray, 'a list']],
  ...['allOf', 'anyOf', 'oneOf', 'prefixItems'].map((key): [string, Shape] => [key, SCHEMA_LIST]),
  ...['minimum', 'maximum', 'minLength', 'maxLength', 'minItems', 'maxItems'].map((key): [string, Shape] => [
    key,
    NUMBER,
  ]),
])

/** What would make a parameter schema throw, or be dropped, once a run uses it. */
export function schemaProblems(root: JsonObject): Mistake[] {
  const mistakes: Mistake[] = []
  if (root.type !== undefined && root.type !== 'object') {
    mistakes.push({ path: ['type'], message: 'The root of the parameters must have the type `object`.' })
  }
  const schemas = [...walkSchema(root)]
  const anchors = new Set(schemas.flatMap(({ node }) => [node.$id, node.$anchor && `#${asText(node.$anchor)}`]))
  for (const { node, path } of schemas) {
    const report = (keyword: string, message: string): number => mistakes.push({ path: [...path, keyword], message })
    for (const [keyword, value] of Object.entries(node)) {
      const shape = KEYWORD_SHAPES.get(keyword)
      if (shape && !shape[0](value)) report(keyword, `\`${keyword}\` must be ${shape[1]}, not ${quote(value, 40)}.`)
    }
    for (const type of node.type === undefined ? [] : [node.type].flat()) {
      if (typeof type === 'string' && JSON_TYPES.includes(type)) continue
      report('type', `${quote(type)} is not a JSON Schema type.${suggest(asText(type), JSON_TYPES)}`)
    }
    const patternKeys = isObject(node.patternProperties) ? Object.keys(node.patternProperties) : []
    for (const pattern of node.pattern === undefined ? patternKeys : [asText(node.pattern), ...patternKeys]) {
      const problem = patternProblem(pattern)
      if (problem) report(pattern === node.pattern ? 'pattern' : 'patternProperties', `${problem}.`)
    }
    if (node.$ref === undefined || anchors.has(node.$ref)) continue
    const target = followRef(root, asText(node.$ref))
    if (target === undefined) report('$ref', `The \`$ref\` ${quote(node.$ref)} points at nothing in this schema.`)
    else if (layersOf(cursorAt(root, target)).includes(node))
      report('$ref', `The \`$ref\` ${quote(node.$ref)} only leads back to itself.`)
  }
  return mistakes
}
