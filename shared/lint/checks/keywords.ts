import { distance } from 'fastest-levenshtein'
import { isNumeric, isObject, mapKeys, type Json } from '../../json'
import { setting, type QuickFix, type Remark } from '../finding'
import { lettersOf, onlyOne } from '../spelling'
import type { Place } from '../subject'

type Test = (value: Json) => boolean
const isText: Test = (value) => typeof value === 'string'
const isSchema: Test = (value) => isObject(value) || typeof value === 'boolean'

/** Keywords, the value that each takes, and the types on which it has an effect. */
const KEYWORDS = new Map(
  (
    [
      ['type', (value) => [value].flat().every(isText)],
      ['description format', isText],
      ['default', () => true],
      ['enum examples anyOf oneOf allOf', Array.isArray],
      ['pattern', isText, 'string'],
      ['minLength maxLength', isNumeric, 'string'],
      ['minimum maximum exclusiveMinimum exclusiveMaximum multipleOf', isNumeric, 'number', 'integer'],
      ['items', isSchema, 'array'],
      ['minItems maxItems', isNumeric, 'array'],
      ['uniqueItems', (value) => typeof value === 'boolean', 'array'],
      ['properties additionalProperties', isSchema, 'object'],
      ['minProperties maxProperties', isNumeric, 'object'],
      ['required', Array.isArray, 'object'],
    ] satisfies [string, Test, ...string[]][]
  ).flatMap(([names, takes, ...types]) => names.split(' ').map((name) => [name, { takes, types }] as const)),
)

export function* misspeltKeywords({ node, path }: Place): Generator<Remark> {
  for (const [key, value] of Object.entries<Json>(node)) {
    // `example` is OpenAPI's own keyword, `x-` starts its extensions, and `$` those of JSON Schema's core.
    if (KEYWORDS.has(key) || /^(?:example$|\$|x-)/.test(key)) continue
    const gapTo = (keyword: string): number => distance(lettersOf(key), lettersOf(keyword))
    const gap = Math.min(...Array.from(KEYWORDS.keys(), gapTo))
    if (gap > (key.length > 7 ? 2 : 1)) continue
    const nearest = [...KEYWORDS.keys()].filter((keyword) => gapTo(keyword) === gap)
    const meant = onlyOne(nearest)
    // `noneOf` is one letter from `oneOf`, and `inclusiveMinimum` two from its opposite.
    const isCertain =
      meant !== undefined && meant[0] === lettersOf(key)[0] && !(meant in node) && suits(meant, value, node.type)
    const renamed = mapKeys(node, (other) => (other === key ? (meant ?? key) : other))
    yield {
      rule: 'misspelt-keyword',
      path: [...path, key],
      message: `\`${key}\` is not a keyword. Did you mean \`${nearest.join('` or `')}\`?`,
      fix: isCertain ? setting(`Write \`${meant}\``, path, renamed) : undefined,
    }
  }
}

function suits(keyword: string, value: Json, type: Json | undefined): boolean {
  const { takes, types } = KEYWORDS.get(keyword)!
  return takes(value) && (type === undefined || types.length === 0 || types.some((one) => [type].flat().includes(one)))
}

export function constAsEnum({ node, path }: Place): QuickFix | undefined {
  const changes = [{ path: [...path, 'const'] }, { path: [...path, 'enum'], value: [node.const!] }]
  return node.enum ? undefined : { title: 'Write it as an enum of one', changes }
}
