import { isInteger, isNumeric, isObject, valueAt, withValueAt, type Json, type JsonObject, type Path } from '../json'
import { branchesOf, childInBranches, cursorAt, keywordOf, walkSchema, type SchemaCursor } from './navigate'

const SWITCHES = new Map(Object.entries({ yes: true, on: true, no: false, off: false }))
const TEXT_KEYWORDS = ['description', 'title', 'pattern', 'required']

export const ANY_VALUE = cursorAt({})
export const TEXT_VALUE = cursorAt({ type: 'string' })

/** The types that a place allows. Empty where it does not say. */
export function typesAt(cursor: SchemaCursor): string[] {
  return branchesOf(cursor).flatMap((branch) => {
    const type = keywordOf(branch, 'type')
    const values = [keywordOf(branch, 'enum') ?? keywordOf(branch, 'const') ?? []].flat()
    return type === undefined
      ? values.map((value) => (isNumeric(value) ? 'number' : typeof value))
      : [type].flat().map(String)
  })
}

/**
 * What a word without quotes means at a place in a schema. YAML cannot know that `007` or `1.10` is text there, or
 * that `no` is false. `spelling` is the word as it was typed.
 */
export function retypeScalar(value: Json, spelling: string, types: string[]): Json {
  const takesText = types.includes('string')
  if (typeof value === 'string')
    return (types.includes('boolean') && !takesText ? SWITCHES.get(value.toLowerCase()) : undefined) ?? value
  if (value === null) return takesText && !types.includes('null') && spelling.startsWith('N') ? spelling : null
  if (typeof value === 'boolean') return takesText && !types.includes('boolean') ? spelling : value
  const takesNumber = types.includes('number') || (types.includes('integer') && isInteger(value))
  // Nobody writes an amount as 007 or +8613800138000.
  const isCode = /^(0\d+|\+\d{7,})$/.test(spelling)
  return (takesText && !takesNumber) || (isCode && (takesText || types.length === 0)) ? spelling : value
}

/** A schema whose own values, such as an `enum`, have the type that it states. `stated` gives a patch its types. */
export function retypeSchemaValues(schema: JsonObject, spelled: Json | undefined, stated = schema): JsonObject {
  let meant = schema
  for (const { node, path } of walkSchema(schema)) {
    const { enum: _enum, const: _const, ...typed } = cursorAt(stated, valueAt(stated, path) ?? node).node
    const retype = (value: Json, cursor: SchemaCursor, at: Path, isAnyWord: boolean): void => {
      const entries = Array.isArray(value) ? [...value.entries()] : isObject(value) ? Object.entries(value) : undefined
      if (entries) {
        for (const [key, item] of entries) retype(item, childInBranches(cursor, key), [...at, key], isAnyWord)
        return
      }
      const spelling = valueAt(spelled, at) ?? value
      if (!isAnyWord && typeof spelling !== 'string') return
      const word = retypeScalar(value, String(spelling), typesAt(cursor))
      if (word !== value) meant = withValueAt(meant, at, word)
    }
    const self = cursorAt(stated, typed)
    const listOf = (items: JsonObject): SchemaCursor => cursorAt(stated, { items })
    for (const [keyword, value] of Object.entries(node)) {
      const at = [...path, keyword]
      // No call could meet an `enum` of another type. A default of `5` does no harm, and may be a framework's own.
      if (keyword === 'enum') retype(value, listOf(typed), at, true)
      else if (keyword === 'const') retype(value, self, at, true)
      else if (keyword === 'examples') retype(value, listOf(typed), at, false)
      else if (keyword === 'default' || keyword === 'example') retype(value, self, at, false)
      else if (TEXT_KEYWORDS.includes(keyword) && typeof value !== 'boolean')
        retype(value, Array.isArray(value) ? listOf(TEXT_VALUE.node) : TEXT_VALUE, at, true)
    }
  }
  return meant
}
