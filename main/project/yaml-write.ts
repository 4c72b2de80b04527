import { diffArrays } from 'diff'
import { Document, isMap, isNode, isScalar, isSeq, Pair, visit, type Node, type YAMLMap, type YAMLSeq } from 'yaml'
import { isObject, own, type Json, type JsonObject } from '#shared/json'
import { toJson } from '#shared/json-text'
import { parseYaml, toDocument } from './yaml-read'

/** Collections this short go on one line, once they are two levels deep or hold plain values only. */
const INLINE_LENGTH = 64

/** The text of `value` that differs least from `original`: comments, order, quoting and spacing stay. */
export function updateYaml(original: string, value: Json): string {
  const text = original.replaceAll('\r\n', '\n')
  const means = (candidate: string): boolean => {
    const parsed = parseYaml(candidate)
    return 'value' in parsed && isSame(parsed.value, value)
  }
  const candidates = function* (): Generator<string> {
    for (const expandAliases of [false, true]) {
      const printed = rewrite(text, value, expandAliases)
      if (!printed) continue
      if (text !== '') yield carryOver(text, printed.before, printed.after)
      yield printed.after
    }
  }
  for (const candidate of candidates()) {
    if (means(candidate)) return original.includes('\r\n') ? candidate.replaceAll('\n', '\r\n') : candidate
  }
  // Some strings, such as those of white space only, survive only in double quotes.
  return new Document(value).toString({ defaultStringType: 'QUOTE_DOUBLE', defaultKeyType: 'PLAIN', lineWidth: 0 })
}

function isSame(left: Json | undefined, right: Json | undefined): boolean {
  return toJson(left) === toJson(right)
}

/** How the library prints the document, before and after the change. Undefined where an alias lost its anchor. */
function rewrite(text: string, value: Json, expandAliases: boolean): { before: string; after: string } | undefined {
  const document = toDocument(text)
  const style = {
    lineWidth: 0,
    indent: /:\n( {4})\S/.test(text) && !/^ {2}\w/m.test(text) ? 4 : 2,
    indentSeq: !/^( *)\w+:\n\1- /m.test(text),
  }
  // Printed one space after its value, `#note` would read as a part of the text that was cut off.
  visit(document, { Scalar: (_, node) => void (node.comment &&= node.comment.replace(/^(?=\S)/, ' ')) })
  const print = (): string => tightenLists(document.toString(style), text)
  const before = text && print()
  const current = document.toJS({ maxAliasCount: -1 }) as Json
  if (expandAliases) {
    visit(document, { Alias: (_, alias) => createNode(document, alias.resolve(document)?.toJS(document) as Json, 2) })
  }
  document.contents = updateNode(document, document.contents, current, value, 0)
  try {
    return { before, after: print() }
  } catch {
    return undefined
  }
}

// The library pads `[ a ]` and `{ a: 1 }` alike, where people pad only the second.
function tightenLists(printed: string, original: string): string {
  if (!printed.includes('[ ') || /: \[ \S/.test(original)) return printed
  const spaces: number[] = []
  visit(toDocument(printed), {
    Seq: (_, { flow, range, items }) => {
      if (flow && range && items.length > 0 && printed[range[0] + 1] === ' ') spaces.push(range[0] + 1, range[1] - 2)
    },
  })
  spaces.sort((left, right) => left - right)
  return [-1, ...spaces].map((at, index) => printed.slice(at + 1, spaces[index])).join('')
}

function createNode(document: Document, value: Json, depth: number): Node {
  const node = document.createNode(value, { aliasDuplicateObjects: false })
  visit(node, {
    Collection: (key, collection, ancestors) => {
      const level = depth + ancestors.filter((ancestor) => isMap(ancestor) || isSeq(ancestor)).length
      const text = toJson(collection)
      const isPlainList = isSeq(collection) && collection.items.every(isScalar)
      const isDeepMap =
        isMap(collection) &&
        level >= 3 &&
        (typeof key === 'number' || !collection.items.every((pair) => isMap(pair.value)))
      if (level > 0 && (isPlainList || isDeepMap) && text.length <= INLINE_LENGTH && !text.includes('\\n'))
        collection.flow = true
    },
  })
  return node
}

function updateNode(document: Document, node: unknown, before: Json | undefined, after: Json, depth: number): Node {
  if (isNode(node) && isSame(before, after)) return node
  if (isMap(node) && isObject(before) && isObject(after) && node.items.length > 0)
    return updateMap(document, node, before, after, depth)
  if (isSeq(node) && Array.isArray(before) && Array.isArray(after) && node.items.length > 0)
    return updateList(document, node, before, after, depth)
  if (
    isScalar(node) &&
    typeof before === 'string' &&
    typeof after === 'string' &&
    before !== '' &&
    !after.includes('\n')
  ) {
    node.value = after
    return node
  }
  const created = createNode(document, after, depth)
  return isNode(node)
    ? Object.assign(created, {
        comment: node.comment,
        commentBefore: node.commentBefore,
        spaceBefore: node.spaceBefore,
      })
    : created
}

function updateMap(document: Document, map: YAMLMap, before: JsonObject, after: JsonObject, depth: number): Node {
  const pairs = new Map(map.items.map((pair) => [String(isScalar(pair.key) ? pair.key.value : pair.key), pair]))
  const oldKeys = Object.keys(before)
  map.items = Object.entries(after).map(([key, value], index) => {
    // A new key in the place of one that went is a rename, and keeps its comments.
    const replaced = oldKeys[index]
    const oldKey = pairs.has(key) || replaced === undefined || Object.hasOwn(after, replaced) ? key : replaced
    const pair = pairs.get(oldKey) ?? new Pair(document.createNode(key))
    if (oldKey !== key && isScalar(pair.key)) pair.key.value = key
    pair.value = updateNode(document, pair.value, own(before, oldKey), value, depth + 1)
    return pair
  })
  return map
}

function updateList(document: Document, list: YAMLSeq, before: Json[], after: Json[], depth: number): Node {
  const [oldTexts, newTexts] = [before, after].map((items) => items.map((item) => toJson(item))) as [string[], string[]]
  const unused = new Set(before.keys())
  const take = (index: number | undefined): number | undefined =>
    index !== undefined && unused.delete(index) ? index : undefined
  const kept = newTexts.map((text) => take([...unused].find((index) => oldTexts[index] === text)))
  const items = after.map((value, index) => {
    const source = kept[index] ?? take([...unused][0]) ?? -1
    return updateNode(document, list.items[source], before[source], value, depth + 1)
  })
  list.items = items
  return list
}

interface Hunk {
  start: number
  end: number
  lines: string[]
}

function hunksBetween(from: string[], to: string[]): Hunk[] {
  const hunks: Hunk[] = []
  let at = 0
  for (const { added, removed, value } of diffArrays(from, to)) {
    if ((added || removed) && hunks.at(-1)?.end !== at) hunks.push({ start: at, end: at, lines: [] })
    if (added) hunks.at(-1)!.lines = value
    else at += value.length
    if (removed) hunks.at(-1)!.end = at
  }
  return hunks.flatMap((hunk) =>
    hunk.lines.length === hunk.end - hunk.start
      ? hunk.lines.map((line, index) => ({ start: hunk.start + index, end: hunk.start + index + 1, lines: [line] }))
      : [hunk],
  )
}

/** A three-way merge that takes the edit, and undoes the library's reformatting wherever the edit does not reach. */
function carryOver(original: string, before: string, after: string): string {
  const lines = before.split('\n')
  const edits = hunksBetween(lines, after.split('\n'))
  const overlaps = (left: Hunk, right: Hunk): boolean => left.start < right.end && right.start < left.end
  const formatting = hunksBetween(lines, original.split('\n')).filter(
    (hunk) => !edits.some((edit) => overlaps(edit, hunk)),
  )
  const hunks = [...edits, ...formatting].sort((left, right) => right.start - left.start || right.end - left.end)
  for (const hunk of hunks) lines.splice(hunk.start, hunk.end - hunk.start, ...hunk.lines)
  return lines.join('\n')
}
