// Text that a description is made of, and how each kind is rewritten.
import type { Piece, Wording } from '../places'
import type { Literal } from './literal'
import { reflow, separatorsIn, type Layout } from './reflow'
import { indentAt, lineBefore, lineEndOf, replace, startsLine, type Range, type Rewrite, type Splice } from './splices'

/** What `format`, `%` or `replace` may fill in. */
const PLACEHOLDER = /\$?\{\{?[\w.:!]*\}\}?|%(?:\(\w+\))?[sd]/g

export interface Role {
  /** Set where the syntax says that this is a description. */
  isDescription?: boolean
  /** The constant whose value it is. */
  constant?: string
  /** Takes the description away. */
  removals?: Rewrite[]
}

export function squeeze(text: string): string {
  return text.replace(/\s+/g, '')
}

/**
 * One expression's literals, in order. `separator` is what joins them: each run of them with only that between is wrapped
 * as one text.
 */
export function wordingOf(literals: Literal[], role: Role, separator = ''): Wording {
  const runs: Literal[][] = []
  for (const literal of literals) {
    const run = runs.at(-1)
    if (run && areJoined(run.at(-1)!, literal)) run.push(literal)
    else runs.push([literal])
  }
  const all = runs.map((run) => (run.length > 1 ? listPiece(run, separator) : spanPiece(run[0]!)))
  const pieces = all.filter(({ text }) => text.trim()).map((piece) => ({ ...piece, ...role }))
  const between = literals.flatMap((literal) => rangesBetween(literal).map((range) => spanPiece(literal, range)))
  const ways = [pieces, between.filter(({ text }) => text.trim())].map((way) => ({
    way,
    texts: way.map(({ text }) => squeeze(text)),
  }))
  // A single word is most often a key or a name, and the code must not be run with that changed.
  const isProse = /\S\s+\S|[^\0-\x7f]/.test(literals.map(({ value }) => value).join(' '))
  return (text) => {
    const found = ways.find(({ texts }) => texts.length > 0 && texts.every((each) => text.includes(each)))
    const isWhole = found?.texts[0] === text && (role.constant !== undefined || !/^[a-z_][\w-]*$/.test(text))
    const isMeant = isProse || role.isDescription || isWhole
    return found && isMeant ? found.way : []
  }
}

function areJoined(left: Literal, right: Literal): boolean {
  const { text } = left.file
  if (!left.whole || !right.whole || [left, right].some(({ start, end }) => text.slice(start, end).includes('\n')))
    return false
  return /^[\s+,\\]*$/.test(text.slice(left.whole.end, right.whole.start))
}

function rangesBetween({ value }: Literal): Range[] {
  const holes = [...value.matchAll(PLACEHOLDER)]
  const starts = [0, ...holes.map((hole) => hole.index + hole[0].length)]
  return starts.map((start, index) => ({ start, end: holes[index]?.index ?? value.length }))
}

function leadOf(text: string): number {
  return text.length - text.trimStart().length
}

function trailOf(text: string): number {
  return text.length - text.trimEnd().length
}

/** The part of a range that reaches the description, which `before` shows by the space at its ends. */
export function usedRange(value: string, { start, end }: Range, before: string): Range {
  const text = value.slice(start, end)
  return { start: start + leadOf(text) - leadOf(before), end: end - trailOf(text) + trailOf(before) }
}

function listPiece(literals: Literal[], separator: string): Piece {
  const { file, quoting, whole } = literals[0]!
  const text = literals.map(({ value }) => value).join(separator)
  const first = literals.find(({ value }) => value.trim()) ?? literals[0]!
  const lines = literals.map(({ whole: range, value }) => ({ raw: file.text.slice(range!.start, range!.end), value }))
  const joints = literals.slice(1).map((next, index) => file.text.slice(literals[index]!.whole!.end, next.whole!.start))
  return {
    file,
    start: first.offsets[leadOf(first.value)]!,
    text,
    rewrite(before, after) {
      const used = usedRange(text, { start: 0, end: text.length }, before)
      const wanted = text.slice(0, used.start) + after + text.slice(used.end)
      const separators = joints.map(() => separator)
      const raw = reflow({ lines, joints, isList: true, encode: quoting.quote }, text, wanted, separators)
      return [[replace(file, { start: whole!.start, end: literals.at(-1)!.whole!.end }, raw)]]
    },
  }
}

/** `range` is in the literal's value. */
export function spanPiece(literal: Literal, range: Range = { start: 0, end: literal.value.length }): Piece {
  const { file, value, offsets, quoting, whole } = literal
  const text = value.slice(range.start, range.end)
  const start = offsets[range.start + leadOf(text)]!
  return {
    file,
    start,
    text,
    rewrite(before, after) {
      const used = usedRange(value, range, before)
      if (quoting.canHold?.(after) === false) {
        const wanted = value.slice(0, used.start) + after + value.slice(used.end)
        return whole ? [[replace(file, whole, quoting.quote(wanted))]] : []
      }
      // Text on lines of its own is often dedented on its way.
      const guesses = startsLine(file, start) && !/^\s/.test(before) ? [indentAt(file, start), ''] : ['']
      return guesses.map((indent) => [rewriteSpan(literal, used, before, after, indent)])
    },
  }
}

/** `indent` goes before each new line, unless the old lines show how much is taken off them. */
export function rewriteSpan(literal: Literal, range: Range, before: string, after: string, indent: string): Splice {
  const { file, value, offsets, quoting } = literal
  const rawOf = (start: number, end: number): string => file.text.slice(offsets[start], offsets[end])
  const breaks = Array.from(value.slice(range.start, range.end).matchAll(/(?<=\S)\s+(?=\S)/g), (space) => ({
    start: range.start + space.index,
    end: range.start + space.index + space[0].length,
  })).filter(({ start, end }) => rawOf(start, end).includes('\n'))
  const lines: Layout['lines'] = [range.start, ...breaks.map(({ end }) => end)].map((start, index) => {
    const end = breaks[index]?.start ?? range.end
    return { raw: rawOf(start, end), value: value.slice(start, end) }
  })
  const joints = breaks.map(({ start, end }) => rawOf(start, end))
  const tailOf = (text: string): string => text.slice(text.lastIndexOf('\n') + 1)
  const separators = separatorsIn(before, lines) ?? []
  const hard = separators.findIndex((separator) => separator.includes('\n'))
  const margin = hard < 0 ? indent : tailOf(joints[hard]!).slice(tailOf(separators[hard]!).length)
  const encode = (text: string): string => indented(literal, text, margin)
  const firstColumn = lineBefore(file, offsets[range.start]!).length - tailOf(joints[0] ?? '').length
  const raw = reflow({ lines, joints, firstColumn: Math.max(firstColumn, 0), encode }, before, after)
  const place = { start: offsets[range.start]!, end: offsets[range.end]! }
  return replace(file, place, range.end === value.length ? (quoting.beforeClose?.(raw) ?? raw) : raw)
}

/** Text as it stands inside a literal, with `margin` before each of its later lines that is not empty. */
export function indented({ file, quoting }: Literal, text: string, margin: string): string {
  return quoting
    .encode(text)
    .replace(/\n(?=[^\n])/g, `\n${margin}`)
    .replaceAll('\n', lineEndOf(file))
}
