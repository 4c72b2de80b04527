import { findNodeAtLocation, parseTree, type Node } from 'jsonc-parser'
import { parseJson, type Path } from '#shared/json'
import { toJson } from '#shared/json-text'
import { addItem, removeItem, replace, type Range, type SourceFile } from '../text/splices'
import { LEADING_KEYS, type DataDocument } from './document'

/** JSON Lines are read as a list. Undefined for any other text. */
export function jsonDocument(file: SourceFile): DataDocument | undefined {
  const whole = file.text.replace(/^\uFEFF/, ' ')
  // The list is as long as the file but for its opening bracket, so every place is one further on.
  const asList = `[${whole.trimEnd().replace(/(?<=[}\]][ \t\r]*)\n/g, ',')}]`
  const [text, shift] = parseJson(whole) === undefined ? [asList, 1] : [whole, 0]
  const value = parseJson(text)
  if (value === undefined) return undefined
  const root = parseTree(text)!
  const rangeOf = ({ offset, length }: Node): Range => ({ start: offset - shift, end: offset - shift + length })
  const nodeAt = (path: Path): Node | undefined =>
    path.reduce<Node | undefined>(
      (node, key) => node && findNodeAtLocation(node, [node.type === 'array' ? Number(key) : String(key)]),
      root,
    )
  const startOf = (path: Path): number => {
    const node = nodeAt(path)
    return node ? rangeOf(node).start : startOf(path.slice(0, -1))
  }
  return {
    file,
    value,
    startOf,
    set(path, string) {
      const [old, holder] = [nodeAt(path), nodeAt(path.slice(0, -1))]
      if (old && string !== undefined) return [replace(file, rangeOf(old), toJson(string))]
      if (holder?.type !== 'object') return undefined
      const items = holder.children!.map(rangeOf)
      if (string === undefined)
        return old ? [removeItem(file, items, items[holder.children!.indexOf(old.parent!)]!)] : []
      const index = holder.children!.findLastIndex(({ children }) => LEADING_KEYS.includes(children![0]!.value))
      return [addItem(file, items, index, rangeOf(holder).end - 1, `${toJson(path.at(-1))}: ${toJson(string)}`)]
    },
  }
}
