import { isMap, isNode, isScalar, isSeq, parseDocument } from 'yaml'
import { messageOf } from '#shared/errors'
import type { Json, Path } from '#shared/json'

export type Parsed = { value: Json } | { line: number; error: string }

const CONFLICT_MARKER = /^<{7}( |\r?$)/m
const MOST_ALIASES = 10_000

export function lineAt(text: string, offset: number): number {
  let line = 1
  for (let at = text.indexOf('\n'); at >= 0 && at < offset; at = text.indexOf('\n', at + 1)) line++
  return line
}

export function conflictIn(text: string): Parsed | undefined {
  const marker = CONFLICT_MARKER.exec(text)
  return marker
    ? { line: lineAt(text, marker.index), error: 'This is a git conflict marker. Resolve the conflict first.' }
    : undefined
}

export function parseYaml(text: string): Parsed {
  const conflict = conflictIn(text)
  if (conflict) return conflict
  try {
    const document = parseDocument(text, { prettyErrors: false, merge: true, logLevel: 'error' })
    const [error] = document.errors
    if (error) return { line: lineAt(text, error.pos[0]), error: `This is not valid YAML: ${error.message}.` }
    return { value: document.toJS({ maxAliasCount: MOST_ALIASES }) as Json }
  } catch (error) {
    return { line: 1, error: `This YAML cannot be read: ${messageOf(error)}.` }
  }
}

/** The line of the key or item at `path`, or of the nearest thing above it that is written. */
export function lineOf(text: string, path: Path): number {
  let node: unknown = parseDocument(text).contents
  let offset = isNode(node) ? (node.range?.[0] ?? 0) : 0
  for (const key of path) {
    const pair = isMap(node)
      ? node.items.find((item) => isScalar(item.key) && String(item.key.value) === key)
      : undefined
    node = isSeq(node) ? node.items[Number(key)] : pair?.value
    const marker = pair ? pair.key : node
    if (!isNode(marker)) break
    offset = marker.range?.[0] ?? offset
  }
  return lineAt(text, offset)
}

/**
 * Cuts a suite into pieces that each parse as a list, one case with its comments to a piece. A mistake then spoils
 * only its own case, and saving one case of thousands parses only that one. Anchors tie cases together, so a
 * suite that defines any stays whole.
 */
export function splitSuite(text: string): string[] {
  if (/[:,[-]\s+&[\w-]+\s/.test(text) || conflictIn(text)) return [text]
  const starts = Array.from(text.matchAll(/(?:^#.*\r?\n){0,50}^-(?=\s)/gm), (match) => match.index)
  return [0, ...starts.slice(1)].map((start, index) => text.slice(start, starts[index + 1]))
}
