// The parts of a docstring in Google's, NumPy's or Sphinx's style. Every range is in the docstring's value.
import type { Range } from '../text/splices'

export type Style = 'google' | 'numpy' | 'sphinx'

/** From its heading to its last word. */
export interface Section extends Range {
  style: Style
  body: number
  entries: Entry[]
}

/** A parameter's, from its name to its last word. */
export interface Entry extends Range {
  name: string
  indent: string
  /** Where its description starts. */
  text: number
}

interface Line extends Range {
  indent: string
  words: string
}

const PARAMETERS = /^(args|arguments|params|parameters|keyword (args|arguments)|other (args|parameters))\b/i
const GOOGLE_HEADING = /^[A-Z][\w ]*:$|^(Returns?|Yields?|Raises|Examples?|Notes?):/
const SPHINX_PARAMETER = /^:(?:param|parameter|arg|argument|key|keyword)\s+(?:[^:]*\s)?\**([^\s:]+):/
const GOOGLE_ENTRY = /^\**([\p{L}\p{N}_]+)\s*(?:\(.*?\))?:/u

export function sectionsOf(value: string): Section[] {
  const lines = Array.from(
    value.matchAll(/^([ \t]*)(\S.*?)[ \t]*$/gm),
    ({ 1: indent = '', 2: words = '', index }): Line => {
      const start = index + indent.length
      return { start, end: start + words.length, indent, words }
    },
  )
  const margin = Math.min(...lines.slice(1).map(({ indent }) => indent.length))
  const styleAt = ({ indent, words }: Line, index: number): Style | undefined => {
    if (indent.length > margin) return undefined
    if (/^-{3,}$/.test(lines[index + 1]?.words ?? '')) return 'numpy'
    return /^:\w[^:]*:/.test(words) ? 'sphinx' : GOOGLE_HEADING.test(words) ? 'google' : undefined
  }
  const heads = lines.flatMap((line, index) => (styleAt(line, index) ? index : []))
  return heads.map((index, position) => {
    const [head, ...rest] = lines.slice(index, heads[position + 1]) as [Line, ...Line[]]
    const style = styleAt(head, index)!
    const range = { start: head.start, end: (rest.at(-1) ?? head).end }
    if (style === 'sphinx') {
      const [label, name] = SPHINX_PARAMETER.exec(head.words) ?? []
      const entries = label && name ? [{ ...range, name, indent: head.indent, text: head.start + label.length }] : []
      return { ...range, style, body: head.start + head.words.indexOf(':', 1) + 1, entries }
    }
    const body = style === 'numpy' ? (rest.shift() ?? head).end : head.start + head.words.indexOf(':') + 1
    return { ...range, style, body, entries: PARAMETERS.test(head.words) ? entriesIn(rest, style) : [] }
  })
}

function entriesIn(lines: Line[], style: Style): Entry[] {
  const entries: Entry[] = []
  for (const { start, end, indent, words } of lines) {
    if (indent.length < lines[0]!.indent.length) break
    const [label, name] = (style === 'numpy' ? /^\**([^\s:]+).*/ : GOOGLE_ENTRY).exec(words) ?? []
    if (indent === lines[0]!.indent && label && name)
      entries.push({ name, start, end, indent, text: start + label.length })
    else if (entries.length > 0) entries.at(-1)!.end = end
  }
  return entries
}
