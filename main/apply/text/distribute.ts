// A description may be made of several literals, with computed or shared text between them. This shares a new text out
// among the literals, around what must stay.
import { escapeRegExp } from '#shared/text'
import type { Piece } from '../places'
import type { Range } from './splices'

/** A short value, such as `5`, may be in the new text by chance. It counts only with this much of its old company. */
const LEAST_CONTEXT = 4
const LEAST_ALONE = 12

export interface Share {
  piece: Piece
  before: string
  after: string
}

/** `at` is where a piece's first word stands in `before`. Undefined where `after` changes what no piece holds. */
export function distribute(found: { piece: Piece; at: number }[], before: string, after: string): Share[] | undefined {
  const spans: (Range & { piece: Piece })[] = []
  for (const { piece, at } of found.toSorted((left, right) => left.at - right.at)) {
    const range = rangeOf(piece.text, before, at, spans.at(-1)?.end ?? 0)
    if (range) spans.push({ ...range, piece })
  }
  if (spans.length === 0) return undefined
  const [head, tail] = [before.slice(0, spans[0]!.start), before.slice(spans.at(-1)!.end)]
  const [hasHead, hasTail] = [after.startsWith(head), after.endsWith(tail)]
  if ((!hasHead && head.trim()) || (!hasTail && tail.trim())) return undefined
  const last = after.length - (hasTail ? tail.length : 0)
  const shares: Share[] = []
  let cursor = hasHead ? head.length : 0
  for (const [index, { piece, start, end }] of spans.entries()) {
    const gap = { start: end, end: spans[index + 1]?.start ?? end }
    const at = index + 1 < spans.length ? placeOfGap(before, gap, after, { start: cursor, end: last }) : last
    if (at === undefined || at < cursor) return undefined
    shares.push({ piece, before: before.slice(start, end), after: after.slice(cursor, at) })
    cursor = at + gap.end - gap.start
  }
  return shares
}

/** With as much of the space at the piece's ends as reaches the description. */
function rangeOf(text: string, whole: string, at: number, from: number): Range | undefined {
  const words = text.trim()
  const [match] = new RegExp(`^${words.split(/\s+/).map(escapeRegExp).join('\\s*')}`).exec(whole.slice(at)) ?? []
  if (match === undefined || at < from) return undefined
  const lead = text.length - text.trimStart().length
  const start = at - sharedEnd(text.slice(0, lead), whole.slice(from, at))
  const end = at + match.length
  return { start, end: end + sharedStart(text.slice(lead + words.length), whole.slice(end)) }
}

/** Of the places that hold the gap's text, the one whose surroundings are most like the old. */
function placeOfGap(before: string, gap: Range, after: string, within: Range): number | undefined {
  const text = before.slice(gap.start, gap.end)
  let best: { at?: number; context: number } = { context: text.trim() && text.length < LEAST_ALONE ? LEAST_CONTEXT : 0 }
  for (let at = within.start; at + text.length <= within.end; at++) {
    if (!after.startsWith(text, at)) continue
    const context =
      sharedEnd(before.slice(0, gap.start), after.slice(0, at)) +
      sharedStart(before.slice(gap.end), after.slice(at + text.length))
    if (context >= best.context) best = { at, context }
  }
  return best.at
}

function sharedStart(left: string, right: string): number {
  let length = 0
  while (length < left.length && left[length] === right[length]) length++
  return length
}

function sharedEnd(left: string, right: string): number {
  let length = 0
  while (length < left.length && left.at(-1 - length) === right.at(-1 - length)) length++
  return length
}
