import { UserError } from '#shared/errors'
import type { Case } from '#shared/format/case'
import { jsonEqual, type Json } from '#shared/json'
import { leftAsItIs, parsePiece, parseSuite, type SuitePiece } from './parse'
import { updateYaml } from './yaml-write'

/** What stands above the first case and apart from it, by a blank line or `---`, belongs to the file. */
const HEADING = /^(?:(?:[#%].*)?\r?\n){0,200}(?:---\r?\n|(?<=\n)\r?\n)/
const LIST_ITEM = /^( *)-\s/m

/** A block list with the text of one more item, which goes above the comments of the item at `index`. */
function withItemText(list: string, item: string, index = Infinity): string {
  const indent = LIST_ITEM.exec(list)?.[1]
  if (indent === undefined || item === '') return list
  const at = [...list.matchAll(new RegExp(`^( *#.*\\r?\\n)*${indent}-\\s`, 'gm'))][index]?.index ?? list.length
  const endLine = (text: string): string => text.replace(/(?<=[^\n])$/, '\n')
  return endLine(list.slice(0, at)) + endLine(item.replace(/^(?=.)/gm, indent)) + list.slice(at)
}

/** A suite's text while cases are changed in it. Pieces that are not edited stay as they are, byte for byte. */
export class SuiteDraft {
  #path: string
  #heading: string
  #pieces: SuitePiece[] = []
  #pieceOf = new Map<string, SuitePiece>()
  #newline: string

  /** Refuses a file in which no case can be told apart, as with a git conflict or another encoding. */
  constructor(path: string, [first = parsePiece(''), ...rest]: SuitePiece[] = []) {
    if (!first.items && rest.length === 0) throw leftAsItIs(path, first.flaws[0]!)
    this.#path = path
    this.#heading = HEADING.exec(first.text)?.[0] ?? ''
    this.#newline = first.text.includes('\r\n') ? '\r\n' : '\n'
    this.#pieces = rest
    for (const piece of rest.toReversed()) this.#index(piece)
    this.#put(0, 0, first.text.slice(this.#heading.length))
  }

  /** The file's text and how it reads back, which is known to be as the cases that were drafted. */
  finish(): { text: string; pieces: SuitePiece[] } {
    const last = this.#pieces.length - 1
    const texts = this.#pieces.map(({ text }, index) =>
      text.endsWith('\n') || index === last ? text : text + this.#newline,
    )
    const text = this.#heading + texts.join('')
    const pieces = parseSuite(text, this.#pieces)
    const casesOf = (all: SuitePiece[]): Case[] => all.flatMap(({ cases }) => cases)
    if (!jsonEqual(casesOf(pieces), casesOf(this.#pieces)))
      throw new UserError(
        `${this.#path} would not read back as edited, and was left as it is. Mend its mistakes first.`,
      )
    return { text, pieces }
  }

  find(id: string): Case | undefined {
    return this.#pieceOf.get(id)?.cases.find((testCase) => testCase.id === id)
  }

  /** A case as a list of its own, with its comments. */
  textOf(id: string): string {
    const { text, items } = this.#pieceOf.get(id)!
    const alone = items!.length === 1 ? text : updateYaml(text, [this.find(id) as Json])
    const indent = LIST_ITEM.exec(alone)?.[1]
    return indent === undefined ? '' : alone.replace(new RegExp(`^${indent}`, 'gm'), '')
  }

  replace(id: string, after: Case | null): void {
    const piece = this.#pieceOf.get(id)!
    const items = piece.items!.toSpliced(
      piece.items!.indexOf(this.find(id) as Json),
      1,
      ...(after ? [after as Json] : []),
    )
    this.#pieceOf.delete(id)
    this.#put(this.#pieces.indexOf(piece), 1, items.length > 0 ? updateYaml(piece.text, items) : '')
  }

  /** `template` is the text that the case had before it was deleted. */
  insert(testCase: Case, index: number | undefined, template = ''): void {
    const [only] = this.#pieces
    // A list in flow style, an indented one, or one that anchors tie together cannot take a piece beside it.
    if (
      this.#pieces.length === 1 &&
      only?.items &&
      (only.items.length > 1 || (/^ *[^#\s]/m.test(only.text) && !/^-\s/m.test(only.text)))
    ) {
      const text = withItemText(only.text, template, index)
      this.#put(0, 1, updateYaml(text, only.items.toSpliced(index ?? Infinity, 0, testCase as Json)))
      return
    }
    const next = index === undefined ? undefined : this.#pieces.filter((piece) => piece.cases.length > 0)[index]
    const at = next ? this.#pieces.indexOf(next) : this.#pieces.length
    const text = updateYaml(template, [testCase as Json])
    this.#put(at, 0, text.replace(/\r?\n/g, this.#newline))
  }

  #put(at: number, replaced: number, text: string): void {
    const pieces = text === '' ? [] : [parsePiece(text)]
    this.#pieces.splice(at, replaced, ...pieces)
    for (const piece of pieces) this.#index(piece)
  }

  #index(piece: SuitePiece): void {
    for (const { id } of piece.cases) this.#pieceOf.set(id, piece)
  }
}
