import { isMap, isNode, isScalar, isSeq, parseDocument, visit, type Document, type Scalar, type YAMLError } from 'yaml'
import { messageOf } from '#shared/errors'
import type { Json, Path } from '#shared/json'
import { LIMITS } from '#shared/limits'
import { parseNumber } from '#shared/numbers'
import { checkPlainData, YamlFlaw } from './yaml-check'

/** `spelled` is the value again, with its numbers and other words as the text that was typed, where any differs. */
type Parsed = { value: Json; spelled?: Json } | { line: number; error: string }

const CONFLICT_MARKER = /^<{7}( |\r?$)/m
const TOO_DEEP = `This is nested deeper than the limit of ${LIMITS.nesting} levels.`
/** Causes that are hard to see, and that the parser reports only by their effect. */
const HIDDEN_CAUSES: [RegExp, string][] = [
  [/^[ -]*[\w$]+：/m, 'A key is followed by a full-width colon: type `: ` instead'],
  [/(^ *|[:-])[\u00a0\u3000]/m, 'A no-break or full-width space stands where YAML needs a plain one'],
  [/^ *\t/m, 'Indent with spaces, not tabs'],
  [/[[{][^'"\]}\n]* #\S[^\n]*[\]}]/, 'Text that holds ` #` needs quotes'],
  [/^```/m, 'Remove the Markdown fence'],
  [/\r(?!\n)/, 'Save the file with LF or CRLF line ends, not CR alone'],
]

export function toDocument(text: string): Document {
  return read(text).document
}

/** One set of options for reading and writing, under which tags and `%YAML 1.1` give no dates, sets or bytes. */
function read(text: string): { document: Document; respelled: Scalar[] } {
  const respelled: Scalar[] = []
  const document = parseDocument(text, {
    intAsBigInt: true,
    schema: 'core',
    resolveKnownTags: false,
    merge: true,
    uniqueKeys: false,
    prettyErrors: false,
    logLevel: 'error',
  })
  visit(document, {
    Scalar: (role, node) => {
      if (typeof node.value === 'bigint' && Number.isSafeInteger(Number(node.value))) node.value = Number(node.value)
      else if (typeof node.value === 'number') node.value = parseNumber(node.source ?? '') ?? node.value
      if (!isSpelledOtherwise(node)) return
      if (role === 'key') node.value = node.source
      else respelled.push(node)
    },
  })
  return { document, respelled }
}

/** True for `007`, `1.10`, `1e3` or `TRUE`, of which the value has forgotten how it was written. */
function isSpelledOtherwise({ value, source }: Scalar): boolean {
  return typeof value !== 'string' && typeof value !== 'symbol' && Boolean(source) && source !== String(value)
}

export function lineAt(text: string, offset: number): number {
  let line = 1
  for (let at = text.indexOf('\n'); at >= 0 && at < offset; at = text.indexOf('\n', at + 1)) line++
  return line
}

function conflictIn(text: string): Parsed | undefined {
  const marker = CONFLICT_MARKER.exec(text)
  return marker
    ? { line: lineAt(text, marker.index), error: 'This is a git conflict marker. Resolve the conflict first.' }
    : undefined
}

/** `check` may throw a `YamlFlaw`. */
export function parseYaml(text: string, check?: (document: Document, text: string) => void): Parsed {
  const conflict = conflictIn(text)
  if (conflict) return conflict
  try {
    const { document, respelled } = read(text)
    const [error] = document.errors
    if (error) return explain(error, text)
    checkPlainData(document)
    check?.(document, text)
    const toValue = (): Json => document.toJS({ maxAliasCount: -1 }) as Json
    const value = toValue()
    for (const node of respelled) node.value = node.source
    return { value, spelled: respelled.length > 0 ? toValue() : undefined }
  } catch (error) {
    if (error instanceof YamlFlaw) return { line: lineAt(text, error.offset), error: error.message }
    return { line: 1, error: error instanceof RangeError ? TOO_DEEP : `This YAML cannot be read: ${messageOf(error)}.` }
  }
}

function explain({ code, message, pos: [offset] }: YAMLError, text: string): Parsed {
  const line = lineAt(text, offset)
  if (code === 'RESOURCE_EXHAUSTION') return { line, error: TOO_DEEP }
  if (code === 'MULTIPLE_DOCS') return { line, error: 'A file holds one YAML document: remove this `---`.' }
  const near = text
    .split('\n', line + 1)
    .slice(Math.max(0, line - 2))
    .join('\n')
  const cause = HIDDEN_CAUSES.find(([pattern]) => pattern.test(near))?.[1]
  const advice = code === 'BLOCK_AS_IMPLICIT_KEY' ? '. Text that holds `: ` needs quotes' : ''
  return { line, error: `This is not valid YAML. ${cause ?? message + advice}.` }
}

/** A file's mistakes are placed one after the other, and must not cost a parse each. */
let lastPlaced: { text: string; document: Document } | undefined

/** The line of the key or item at `path`, or of the nearest thing above it that is written. */
export function lineOf(text: string, path: Path): number {
  if (lastPlaced?.text !== text) lastPlaced = { text, document: toDocument(text) }
  let node: unknown = lastPlaced.document.contents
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
  if (/([:,-]\s+|[[{]\s*)&[^\s&]/.test(text) || conflictIn(text)) return [text]
  const starts = Array.from(text.matchAll(/(?:^#.*\r?\n){0,50}^-(?=\s)/gm), (match) => match.index)
  return [0, ...starts.slice(1)].map((start, index) => text.slice(start, starts[index + 1]))
}
