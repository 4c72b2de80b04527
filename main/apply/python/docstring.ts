import type { Piece, Site, Wording } from '../places'
import type { Literal } from '../text/literal'
import { indented, rewriteSpan, spanPiece, squeeze, usedRange } from '../text/pieces'
import {
  indentAt,
  insert,
  lineEndOf,
  replace,
  startsLine,
  type Range,
  type Rewrite,
  type Splice,
} from '../text/splices'
import { sectionsOf, type Entry, type Section, type Style } from './docstring-sections'
import { indentStep } from './strings'

/** After any entries that are added at the same place. */
const LAST = Number.MAX_SAFE_INTEGER

/** A framework sends all of it, or its start as the tool's description and its entries as the parameters'. */
export class Docstring {
  readonly sections: Section[]
  #literal: Literal
  #indent: string
  #step: string

  constructor(literal: Literal) {
    this.#literal = literal
    this.#indent = indentAt(literal.file, literal.start)
    this.#step = indentStep(literal.file)
    this.sections = sectionsOf(literal.value)
  }

  get wording(): Wording {
    const { value } = this.#literal
    const withText = <Part extends Range>(range: Part): Part & { squeezed: string } => ({
      ...range,
      squeezed: squeeze(value.slice(range.start, range.end)),
    })
    const heads = [value.length, ...this.sections.map(({ start }) => start).reverse()].map((end) =>
      withText({ start: 0, end }),
    )
    const bodies = this.sections.map(({ body, end }) => withText({ start: body, end }))
    const entries = this.sections.flatMap(({ style, entries: list }) =>
      list.map((entry) => withText({ start: entry.text, end: entry.end, entry, style })),
    )
    return (text) => {
      const own = entries.filter(({ squeezed }) => squeezed === text)
      const head = heads.find(({ squeezed }) => squeezed && text.includes(squeezed))
      // Pydantic AI also sends what is returned.
      const later = bodies.filter(
        ({ start, squeezed }) => head && start > head.end && squeezed && text.includes(squeezed),
      )
      return [
        ...own.map(({ entry, style, ...range }) => ({
          ...this.#piece(range, this.#continuation(entry.indent, style)),
          removals: this.removals(entry.name),
        })),
        ...(head ? [this.#piece(head, this.#indent)] : []),
        ...later.map((range) => this.#piece(range, this.#indent + this.#step)),
      ]
    }
  }

  entry(name: string): Entry | undefined {
    return this.sections.flatMap(({ entries }) => entries).find((entry) => entry.name === name)
  }

  /** The ways to take a parameter's entry out. LangChain insists on the heading, and to others an empty one is text. */
  removals(name: string): Rewrite[] {
    const { value } = this.#literal
    const entry = this.entry(name)
    const section = this.sections.find(({ entries }) => entries.includes(entry!))
    if (!entry || !section) return []
    const without = ({ start }: Range, space: RegExp): Rewrite => [
      this.#replace({ start: value.slice(0, start).replace(space, '').length, end: entry.end }, ''),
    ]
    return [without(entry, /\n[ \t]*$/), ...(section.entries.length === 1 ? [without(section, /\s+$/)] : [])]
  }

  /** Adds a parameter's entry, in the order of the function's `parameters`. */
  site(name: string, parameters: string[], annotation: string | undefined): Site | undefined {
    const { file, value, offsets, quoting } = this.#literal
    if (!quoting.spansLines || this.entry(name) || !value.trim()) return undefined
    const entries = this.sections.flatMap((section) => section.entries)
    const style = (this.sections.find((section) => section.entries.length > 0) ?? this.sections[0])?.style ?? 'google'
    const order = parameters.indexOf(name)
    const previous = entries.findLast((entry) => parameters.indexOf(entry.name) < order)
    const at = previous?.end ?? value.slice(0, (entries[0] ?? this.sections[0])?.start).trimEnd().length
    const indent = entries[0]?.indent ?? this.#indent + (style === 'google' ? this.#step : '')
    const [eol, margin] = [lineEndOf(file), this.#continuation(indent, style)]
    const label = {
      google: `${name}: `,
      numpy: `${name}${annotation ? ` : ${annotation}` : ''}${eol}${margin}`,
      sphinx: `:param ${name}: `,
    }[style]
    const titles = { google: ['Args:'], numpy: ['Parameters', '----------'], sphinx: [] }[style]
    const heading = entries.length > 0 ? '' : eol + titles.map((title) => eol + this.#indent + title).join('')
    const write = (text = ''): Rewrite[] => {
      const entry = label + indented(this.#literal, text, margin)
      if (quoting.canHold?.(text) === false) return []
      // Sphinx has no heading to go under.
      if (style === 'sphinx' && !previous && this.sections[0])
        return [[insert(file, offsets[this.sections[0].start]!, entry + eol + indent, order)]]
      const added = [insert(file, offsets[at]!, heading, -1), insert(file, offsets[at]!, eol + indent + entry, order)]
      return [[...added, ...this.#closing(at)]]
    }
    return { file, start: offsets[at]!, write }
  }

  #continuation(indent: string, style: Style): string {
    return indent + (style === 'google' ? indent.slice(this.#indent.length) || this.#step : this.#step)
  }

  #replace({ start, end }: Range, text: string): Splice {
    const { file, offsets } = this.#literal
    return replace(file, { start: offsets[start]!, end: offsets[end]! }, text)
  }

  /** A docstring that grows to several lines gets its closing quotes on a line of their own. */
  #closing(at: number): Splice[] {
    const { file, value, end } = this.#literal
    return at === value.length ? [insert(file, end, lineEndOf(file) + this.#indent, LAST)] : []
  }

  #piece(range: Range, margin: string): Piece {
    const literal = this.#literal
    const { file, value, quoting } = literal
    const piece = spanPiece(literal, range)
    const isWhole = range.start === 0 && range.end === value.length
    const keepsIndent = (rewrite: Rewrite): boolean =>
      rewrite.every(({ text }) =>
        text.split('\n').every((line, index) => !index || !line.trim() || line.startsWith(this.#indent)),
      )
    const rewrite = (before: string, after: string): Rewrite[] => {
      if (quoting.canHold?.(after) === false) return []
      const used = usedRange(value, range, before)
      const grows = quoting.spansLines && after.trim().includes('\n') && !value.includes('\n')
      const inPlace = [rewriteSpan(literal, used, before, after, margin), ...(grows ? this.#closing(used.end) : [])]
      if (!isWhole || !quoting.spansLines) return [inPlace].filter(keepsIndent)
      // LangChain takes the indentation off only where the first line has it too. The MCP SDK takes none off.
      const newLine = lineEndOf(file) + margin
      const block = newLine + indented(literal, after, margin) + newLine
      const asItIs = quoting.beforeClose!(indented(literal, after, ''))
      const others = [...(startsLine(file, piece.start) && !after.includes('\n') ? [] : [block]), asItIs]
      return [inPlace, ...others.map((text) => [replace(file, literal, text)])].filter(keepsIndent)
    }
    return { ...piece, isDocstring: true, rewrite }
  }
}
