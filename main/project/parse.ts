import type { z } from 'zod'
import { UserError, type Problem } from '#shared/errors'
import { caseSchema, type Case } from '#shared/format/case'
import { findMistakes } from '#shared/format/check'
import { asText, isObject, valueAt, type Json } from '#shared/json'
import { fromJson, toJson } from '#shared/json-text'
import { clip } from '#shared/text'
import { rememberSpellings } from './scalar-types'
import { refuseCutText } from './yaml-cut-text'
import { lineAt, lineOf, parseYaml, splitSuite } from './yaml-read'

/** Each costs a search for its line, and nobody reads more of one file or case. */
const MOST_FLAWS = 100

type Flaw = Omit<Problem, 'file'>

/** A file that holds one item. `value` is missing where the file has a mistake. */
export interface ItemFile<T> {
  text: string
  value?: T
  flaws: Flaw[]
}

/** A piece of a suite. `items` holds every entry of its list, `cases` the sound ones. Lines count within the piece. */
export interface SuitePiece {
  text: string
  items?: Json[]
  cases: Case[]
  flaws: Flaw[]
}

export function parseItem<T>(text: string, schema: z.ZodType<T>, subject: string): ItemFile<T> {
  const parsed = parseYaml(text, refuseCutText)
  if ('error' in parsed) return { text, flaws: [{ line: parsed.line, message: parsed.error }] }
  const value = parsed.value ?? {}
  const flaws = findMistakes(schema, value, subject)
    .slice(0, MOST_FLAWS)
    .map(({ path, message }) => ({ line: lineOf(text, path), message }))
  if (flaws.length > 0) return { text, flaws }
  // The value as written, not zod's copy, whose keys come in the schema's order.
  return { text, value: rememberSpellings(value, parsed.spelled) as T, flaws }
}

/** Pieces whose text is in `previous` are taken from there, so that their cases keep their identity. */
export function parseSuite(text: string, previous: SuitePiece[] = []): SuitePiece[] {
  const known = new Map(previous.map((piece) => [piece.text, piece]))
  return splitSuite(text).map((piece) => known.get(piece) ?? parsePiece(piece))
}

export function parsePiece(text: string): SuitePiece {
  const parsed = parseYaml(text, refuseCutText)
  if ('error' in parsed) return { text, cases: [], flaws: [{ line: parsed.line, message: parsed.error }] }
  const items = parsed.value ?? []
  if (!Array.isArray(items)) {
    return {
      text,
      cases: [],
      flaws: [{ line: 1, message: 'A suite must be a list of cases, each starting with `- id:`.' }],
    }
  }
  const piece: SuitePiece = { text, items, cases: [], flaws: [] }
  for (const [index, item] of items.entries()) {
    const mistakes = findMistakes(
      caseSchema,
      item,
      isObject(item) && item.id ? `The case \`${clip(asText(item.id), 80)}\`` : 'A case',
    )
    if (mistakes.length === 0) piece.cases.push(rememberSpellings(item, valueAt(parsed.spelled, [index])) as Case)
    for (const { path, message } of mistakes.slice(0, Math.max(0, MOST_FLAWS - piece.flaws.length)))
      piece.flaws.push({ line: lineOf(text, [index, ...path]), message })
  }
  if (piece.flaws.length > 0 || parsed.spelled) return piece
  // Arrays that grew by `push` keep spare room, which over many cases nearly doubles the memory. A copy has none.
  const cases = fromJson(toJson(piece.cases)) as Case[]
  return { text, items: cases as Json[], cases, flaws: [] }
}

export function leftAsItIs(path: string, { line, message }: Flaw): UserError {
  return new UserError(`${path} has a mistake on line ${line}, and was left as it is. ${message}`)
}

export function lineCount(piece: SuitePiece): number {
  return lineAt(piece.text, Infinity) - 1
}
