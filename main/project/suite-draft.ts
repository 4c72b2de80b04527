import type { Case } from '#shared/format/case'
import type { Json } from '#shared/json'
import { parsePiece, type SuitePiece } from './parse'
import { updateYaml } from './yaml-write'

/** A suite's text while cases are changed in it. Pieces that are not edited stay as they are, byte for byte. */
export class SuiteDraft {
  #pieces: SuitePiece[]
  #pieceOf = new Map<string, SuitePiece>()
  #newline: string

  constructor(pieces: SuitePiece[] = []) {
    this.#pieces = pieces.filter((piece) => piece.text !== '')
    this.#newline = pieces[0]?.text.includes('\r\n') ? '\r\n' : '\n'
    for (const piece of this.#pieces.toReversed()) this.#index(piece)
  }

  get text(): string {
    const last = this.#pieces.length - 1
    return this.#pieces
      .map(({ text }, index) => (text.endsWith('\n') || index === last ? text : text + this.#newline))
      .join('')
  }

  /** False where no case can be told apart, as in a file with a git conflict. */
  get isEditable(): boolean {
    return this.#pieces.length !== 1 || this.#pieces[0]!.items !== undefined
  }

  find(id: string): Case | undefined {
    return this.#pieceOf.get(id)?.cases.find((testCase) => testCase.id === id)
  }

  /** The text of a case that has a piece to itself. */
  textOf(id: string): string | undefined {
    const piece = this.#pieceOf.get(id)
    return piece?.items?.length === 1 ? piece.text : undefined
  }

  replace(id: string, after: Case | null): void {
    const piece = this.#pieceOf.get(id)!
    const items = piece.items!.toSpliced(
      piece.items!.indexOf(this.find(id) as Json),
      1,
      ...(after ? [after as Json] : []),
    )
    this.#pieceOf.delete(id)
    // What stands above the first case, apart from it, is the file's own heading.
    const heading = piece === this.#pieces[0] ? (/^(?:#.*\r?\n)+\r?\n/.exec(piece.text)?.[0] ?? '') : ''
    this.#put(this.#pieces.indexOf(piece), 1, items.length > 0 ? updateYaml(piece.text, items) : heading)
  }

  /** `template` is the text that the case had before it was deleted. */
  insert(testCase: Case, index: number | undefined, template = ''): void {
    const [only] = this.#pieces
    if (
      this.#pieces.length === 1 &&
      only &&
      (only.items!.length > 1 || (/^(\[|\s+-\s)/m.test(only.text) && !/^-\s/m.test(only.text)))
    ) {
      this.#put(0, 1, updateYaml(only.text, only.items!.toSpliced(index ?? Infinity, 0, testCase as Json)))
      return
    }
    const next = index === undefined ? undefined : this.#pieces.filter((piece) => piece.cases.length > 0)[index]
    const at = next ? this.#pieces.indexOf(next) : this.#pieces.length
    const heading = this.#pieces[0]?.items?.length === 0 ? this.#pieces[0].text : ''
    const text = updateYaml(template.startsWith(heading) ? template.slice(heading.length) : template, [
      testCase as Json,
    ])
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
