// The inside of a string literal, in either language: what it says, and where each character of that is written.
import { own } from '#shared/json'
import { escapeCharacter } from '#shared/text'
import type { Range, SourceFile } from './splices'

export interface Quoting {
  /** Matches each stretch of source that does not stand for itself. */
  escapes: RegExp
  /** Leaves line ends as they are where `spansLines`. */
  encode(text: string): string
  /** A whole literal in the same quotes. */
  quote(text: string): string
  spansLines: boolean
  /** Mends a text that the closing quotes follow at once. */
  beforeClose?(raw: string): string
  /** False for a text that needs other quotes. */
  canHold?(text: string): boolean
}

export interface Literal extends Range {
  file: SourceFile
  quoting: Quoting
  value: string
  /** Where each character of `value` starts in the file, and lastly where the value ends. */
  offsets: number[]
  /** With its quotes. Undefined for a part of a template. */
  whole?: Range
}

const NAMED: Record<string, string> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f', v: '\v', a: '\x07', 0: '\0' }

export function literalAt(file: SourceFile, { start, end }: Range, quoting: Quoting, whole?: Range): Literal {
  const source = file.text.slice(start, end)
  const offsets: number[] = []
  let value = ''
  for (const { 0: raw, 1: escape, index } of source.matchAll(new RegExp(`(${quoting.escapes.source})|[^]`, 'g'))) {
    const decoded = escape ? decode(escape) : raw
    value += decoded
    for (let count = 0; count < decoded.length; count++) offsets.push(start + index)
  }
  return { file, start, end, quoting, value, offsets: [...offsets, end], whole }
}

function decode(escape: string): string {
  if (!escape.startsWith('\\')) return escape.at(-1)!
  if (escape.endsWith('\n')) return ''
  const digits = /^\\[xuU]\{?(\w+)/.exec(escape)?.[1]
  return digits ? String.fromCodePoint(parseInt(digits, 16)) : (own(NAMED, escape[1]!) ?? escape[1]!)
}

/** Escapes backslashes, what `special` matches, and what cannot be seen. */
export function escapeText(text: string, special: RegExp, spansLines: boolean): string {
  const unseen = /[\p{Cc}\p{Cs}\u2028\u2029\ufeff\u202a-\u202e\u2066-\u2069]/gu
  return text
    .replaceAll('\\', '\\\\')
    .replace(special, '\\$&')
    .replace(unseen, (character) => {
      if (spansLines && '\n\t'.includes(character)) return character
      const name = ['n', 'r', 't'].find((key) => NAMED[key] === character)
      return name ? `\\${name}` : escapeCharacter(character)
    })
}
