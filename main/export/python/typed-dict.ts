import { isObject, type JsonObject } from '#shared/json'
import { childOf, cursorAt, keywordOf, propertiesOf, requiredOf, type SchemaCursor } from '#shared/schema/navigate'
import type { Imports } from '../imports'
import { quoted } from '../typescript/syntax'
import { call, KEYWORDS, layOut, prefixed, SCALARS } from './syntax'

/** `Args` for a schema that is no Pydantic model. It types the top level, with its lists of plain values. */
export function typedDict(parameters: JsonObject, imports: Imports): string {
  const typing = (name: string): string => imports.add('typing', name)
  const typeAt = (cursor: SchemaCursor, isItem = false): string => {
    const names = [keywordOf(cursor, 'type') ?? []].flat().map(String)
    const hasItems = !isItem && isObject(keywordOf(cursor, 'items')) && !keywordOf(cursor, 'prefixItems')
    const types = names.map((name) => {
      if (name === 'array') return `list[${hasItems ? typeAt(childOf(cursor, 0), true) : typing('Any')}]`
      return SCALARS[name] ?? `dict[str, ${typing('Any')}]`
    })
    return [...new Set(types)].join(' | ') || typing('Any')
  }
  const root = cursorAt(parameters)
  const fields = propertiesOf(root).map(([key, cursor]) => {
    const isAlwaysThere = requiredOf(root).includes(key) || keywordOf(cursor, 'default') !== undefined
    return { key, type: isAlwaysThere ? typeAt(cursor) : `${typing('NotRequired')}[${typeAt(cursor)}]` }
  })
  if (fields.length > 0 && fields.every(({ key }) => /^[a-z]\w*$/i.test(key) && !KEYWORDS.includes(key))) {
    return `class Args(${typing('TypedDict')}):\n${fields.map(({ key, type }) => `    ${key}: ${type}`).join('\n')}`
  }
  const members = { open: '{', items: fields.map(({ key, type }) => `${quoted(key)}: ${type}`), close: '}' }
  return layOut(prefixed('Args = ', call(typing('TypedDict'), ['"Args"', members])))
}
