import { UserError } from '#shared/errors'
import type { Project } from '#shared/format/project'
import { guessRole } from '#shared/import/columns'
import type { Found } from '#shared/import/found'
import type { ReadOptions } from '#shared/import/source'
import { isObject, type Json } from '#shared/json'
import { LIMITS, megabytes } from '#shared/limits'
import { readBfcl, isBfclAnswer, isBfclQuestion } from './bfcl'
import { isConversation, isMessage, readConversations } from './conversations'
import { readCsv } from './csv'
import { holdsTools, readDefinitions } from './definitions'
import { readEntries, type Entries } from './entries'
import { isOpenApi, readOpenApi } from './openapi/openapi'
import { readRecords } from './records'
import { unsatisfiableNotes } from './unsatisfiable'

export interface DocumentContext extends ReadOptions {
  /** The file's name, where the text came from one. */
  name?: string
  /** Its absolute path, where that is known. */
  path?: string
  /** The project's tools, whose schemas give a table's cells their types. */
  tools?: Project['tools']
  /** The text of BFCL's accepted answers. */
  answers?: () => string | undefined
}

const LOOKS_LIKE_CODE = /^(import\s.*\sfrom\s+['"]|from\s+[\w.]+\s+import\s|export\s+(const|default|class)\s|@tool\b)/m
const LOOKS_LIKE_DATA =
  /^\s*(\{|\[\s*[{["\]]|\[\s*$)|^["']?(openapi|swagger|tools|functions|messages|parameters)["']?:(\s|$)|^- \w+:(\s|$)/m

/** Tells the format of a text from what it holds, and reads it. Nothing is run and nothing is fetched. */
export function readDocument(source: string, context: DocumentContext = {}): Found {
  const found = readByFormat(source, context)
  return { ...found, notes: [...found.notes, ...unsatisfiableNotes(found, context.tools)] }
}

function readByFormat(source: string, context: DocumentContext): Found {
  if (source.length > LIMITS.fileBytes)
    throw new UserError(`The text is larger than the limit of ${megabytes(LIMITS.fileBytes)}.`)
  // Text that is copied from a chat or a README comes in a code fence.
  const text = /^```\w*\r?\n(.*)```$/s.exec(source.trim())?.[1] ?? source
  if (text.trim() === '') throw new UserError('There is nothing to import: the text is empty.')
  const name = context.name ?? ''
  if (/\.[ct]sv$/i.test(name)) return readCsv(text, context)
  if (/\.(jsonl?|ndjson|ya?ml)$/i.test(name)) return readData(readEntries(text), context)
  if (LOOKS_LIKE_CODE.test(text) && !/^\s*[{[]|^openapi:/.test(text))
    throw new UserError('This looks like code. A module is read by running it where it lies, so import it by its path.')
  return LOOKS_LIKE_DATA.test(text) ? readData(readEntries(text), context) : readCsv(text, context)
}

function readData(data: Entries, context: DocumentContext): Found {
  const values = data.entries.map(({ value }) => value)
  const [first] = values
  if (first === undefined) throw new UserError(data.bad[0]?.message ?? 'There is nothing to import: the list is empty.')
  // By the most, so that one odd item does not decide for the rest.
  const most = (test: (value: Json) => boolean): boolean => values.filter(test).length * 2 >= values.length
  if (isOpenApi(first)) return readOpenApi(first, context)
  if (most(isBfclQuestion)) return readBfcl(data, context.answers?.())
  if (most(isBfclAnswer))
    throw new UserError('These are BFCL’s answers. Import the file of questions, with these as its answers.')
  if (most(isMessage))
    return readConversations({ ...data, entries: [{ where: 'the conversation', value: { messages: values } }] })
  if (most(isConversation)) return readConversations(data)
  if (values.some(holdsTools) && !most(hasRequestColumn)) return readDefinitions(data)
  if (isObject(first) && first.mcpServers)
    throw new UserError('This lists MCP servers, not tools. Import from one of them by its command or URL.')
  if (values.some(isObject)) return readRecords(data, context)
  throw new UserError('This holds neither tools nor cases in a format that Callsheet knows.')
}

function hasRequestColumn(value: Json): boolean {
  return isObject(value) && Object.keys(value).some((key) => guessRole(key) === 'input')
}
