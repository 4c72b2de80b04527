import { isAlias, isMap, isNode, isScalar, isSeq, parseDocument, type Node, type Pair, type YAMLMap } from 'yaml'
import type { Json, Path } from '#shared/json'
import {
  addItem,
  insert,
  lineAfter,
  lineBefore,
  lineEndOf,
  removeItem,
  removeLines,
  replace,
  startsLine,
} from '../text/splices'
import type { Range, SourceFile } from '../text/splices'
import { LEADING_KEYS, type DataDocument } from './document'
import { yamlScalar } from './yaml-scalar'

type Entry = Pair<Node, Node | null>

export function yamlDocument(file: SourceFile): DataDocument | undefined {
  const document = parseDocument(file.text, { uniqueKeys: false })
  if (document.errors.length > 0) return undefined
  const resolved = (node: unknown): Node | undefined =>
    isAlias(node) ? node.resolve(document) : isNode(node) ? node : undefined
  const keyOf = ({ key }: Entry): string => (isScalar(key) ? (key.source ?? '') : '')
  /** It may come from a map that `<<` brings in. */
  const entryIn = (map: Node | undefined, key: string): { map: YAMLMap; entry: Entry } | undefined => {
    if (!isMap(map)) return undefined
    const entries = map.items as Entry[]
    const entry = entries.find((each) => keyOf(each) === key)
    if (entry) return { map, entry }
    const merged = resolved(entries.find((each) => keyOf(each) === '<<')?.value)
    return (isSeq(merged) ? merged.items : [merged]).map((other) => entryIn(resolved(other), key)).find(Boolean)
  }
  const nodeAt = (path: Path): Node | undefined =>
    path.reduce(
      (node: Node | undefined, key) =>
        resolved(isSeq(node) ? node.items[Number(key)] : entryIn(node, String(key))?.entry.value),
      resolved(document.contents),
    )
  /** Without the line ends that close a block. */
  const rangeOf = (first: Node, last: Node | null = first): Range => ({
    start: first.range![0],
    end: file.text.slice(0, (last ?? first).range![1]).trimEnd().length,
  })
  const rangesIn = (map: YAMLMap): Range[] => (map.items as Entry[]).map(({ key, value }) => rangeOf(key, value))
  const columnOf = (offset: number): number => lineBefore(file, offset).length
  const startOf = (path: Path): number =>
    (entryIn(nodeAt(path.slice(0, -1)), String(path.at(-1)))?.entry.key ?? nodeAt(path))?.range![0] ??
    (path.length > 0 ? startOf(path.slice(0, -1)) : 0)

  const add: (map: YAMLMap, key: string, text: string) => ReturnType<DataDocument['set']> = (map, key, text) => {
    const [entries, ranges] = [map.items as Entry[], rangesIn(map)]
    const column = columnOf(ranges[0]?.start ?? 0)
    const written = `${key}: ${yamlScalar(file, text, { column, isInFlow: map.flow })}`
    const index =
      key === 'summary'
        ? -1
        : entries.findLastIndex((entry) => LEADING_KEYS.includes(keyOf(entry)) && isScalar(entry.value))
    if (map.flow) return [addItem(file, ranges, index, map.range![1] - 1, written)]
    const margin = lineEndOf(file) + ' '.repeat(column)
    if (index < 0) return [insert(file, ranges[0]!.start, written + margin)]
    const { end } = ranges[index]!
    return [insert(file, end + lineAfter(file, end).length, margin + written)]
  }

  return {
    file,
    value: document.toJS({ maxAliasCount: -1 }) as Json,
    startOf,
    set(path, text) {
      const [holder, key] = [nodeAt(path.slice(0, -1)), String(path.at(-1))]
      const found = entryIn(holder, key)
      if (!found) return text === undefined ? [] : isMap(holder) ? add(holder, key, text) : undefined
      const { map, entry } = found
      if (text === undefined) {
        const ranges = rangesIn(map)
        const index = map.items.indexOf(entry)
        const [range, next] = [ranges[index]!, ranges[index + 1]]
        if (map.flow) return [removeItem(file, ranges, range)]
        if (ranges.length === 1) return [replace(file, range, '{}')]
        return [
          startsLine(file, range.start) || !next
            ? removeLines(file, range)
            : replace(file, { ...range, end: next.start }, ''),
        ]
      }
      const old = resolved(entry.value)
      if (!isScalar(old)) return undefined
      const place = { isInFlow: map.flow, column: columnOf(entry.key.range![0]) }
      if (old.range![0] === old.range![1]) {
        const afterColon = file.text.indexOf(':', entry.key.range![1]) + 1
        return [insert(file, afterColon, ` ${yamlScalar(file, text, { ...place, rest: lineAfter(file, afterColon) })}`)]
      }
      const range = rangeOf(old)
      const source = file.text.slice(range.start, range.end)
      const end = /^[|>]/.test(source) ? range.end + lineAfter(file, range.end).length : range.end
      const scalar = yamlScalar(file, text, {
        ...place,
        rest: lineAfter(file, end),
        old: { ...range, value: String(old.value) },
      })
      return [replace(file, { ...range, end }, scalar)]
    },
  }
}
