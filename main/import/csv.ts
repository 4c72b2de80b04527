import Papa from 'papaparse'
import { UserError } from '#shared/errors'
import { foldHeader, guessRole } from '#shared/import/columns'
import type { BadItem, Found } from '#shared/import/found'
import { toJson } from '#shared/json-text'
import { nameClaimer } from '#shared/names'
import { count } from '#shared/text'
import type { DocumentContext } from './formats'
import type { Entry } from './entries'
import { readRecords } from './records'

const DELIMITERS = [',', ';', '\t', '|']
/** How far down the header is looked for, past titles and blank rows. */
const HEADER_ROWS = 30

interface Layout {
  delimiter: string
  headerRow: number
  /** Compared in order: the header with the most known names wins, and then the widest. */
  known: number
  width: number
}

/** Reads a table of cases, whatever its delimiter, and whatever stands above its header. */
export function readCsv(source: string, context: DocumentContext): Found {
  const text = source.replace(/\r\n?/g, '\n')
  const { delimiter, headerRow, known } = findLayout(text, context)
  const { data: rows, errors } = Papa.parse<string[]>(text, { delimiter, newline: '\n' })
  const brokenQuote = errors.find(({ type }) => type === 'Quotes')
  // It swallows the rows after it, so none of those can be trusted.
  if (brokenQuote)
    throw new UserError(
      `Row ${(brokenQuote.row ?? 0) + 1} has a quotation mark that is not closed. Inside a quoted cell, write it twice: "".`,
    )

  const claim = nameClaimer([], ' ')
  const headerCells = rows[headerRow] ?? []
  const header = headerCells.map((cell, index) => claim(cell.trim() || `column ${index + 1}`))
  const entries: Entry[] = []
  const bad: BadItem[] = []
  for (const [index, row] of rows.entries()) {
    if (index <= headerRow || !row.some(isFilled)) continue
    if (row.every((cell, at) => foldHeader(cell) === foldHeader(headerCells[at] ?? ''))) continue
    const where = `row ${index + 1}`
    if (row.slice(header.length).some(isFilled)) {
      const advice = `Put quotes around a cell that holds ${toJson(delimiter)}.`
      bad.push({
        where,
        message: `It has ${count(row.length, 'cell')}, and the header has ${header.length}. ${advice}`,
      })
    } else entries.push({ where, value: Object.fromEntries(header.map((name, at) => [name, row[at]?.trim() ?? ''])) })
  }
  if (entries.length + bad.length === 0)
    throw new UserError(
      known > 0
        ? 'The table has a header and no rows below it.'
        : 'This is not JSON, YAML or a table with a header and rows, so there is nothing to import.',
    )
  const found = readRecords({ entries, bad }, context)
  if (rows.slice(0, headerRow).flat().some(isFilled))
    found.notes.unshift(`Row ${headerRow + 1} is taken as the header, and what stands above it is left out.`)
  return { ...found, format: 'csv' }
}

function isFilled(cell: string): boolean {
  return cell.trim() !== ''
}

function findLayout(text: string, { columns = [] }: DocumentContext): Layout {
  const mapped = new Set(columns.map(({ name }) => foldHeader(name)))
  const isKnown = (cell: string): boolean => mapped.has(foldHeader(cell)) || guessRole(cell.trim()) !== 'ignore'
  const layouts = DELIMITERS.flatMap((delimiter) => {
    const { data: rows } = Papa.parse<string[]>(text, { delimiter, newline: '\n', preview: HEADER_ROWS })
    const candidates = rows.map((row, headerRow) => ({
      delimiter,
      headerRow,
      known: row.filter(isKnown).length,
      width: row.filter(isFilled).length,
    }))
    // One known word may be a title or a cell of data, such as "question": then the first of the widest rows is the
    // header. In a single column, a title is as wide as the header.
    const widest = Math.max(...candidates.map(({ width }) => width))
    const first = candidates.find(({ width }) => width > 0)
    return candidates.filter(
      (row) =>
        row.known > 1 ||
        row === candidates.find(({ width }) => width === widest) ||
        (row.known > 0 && (widest === 1 || (row === first && widest === 2))),
    )
  })
  return layouts.toSorted(
    (a, b) => b.known - a.known || (a.known === 1 && a.headerRow - b.headerRow) || b.width - a.width,
  )[0]!
}
