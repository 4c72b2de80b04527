import { UserError } from '#shared/errors'
import type { Project } from '#shared/format/project'
import { guessRole } from '#shared/import/columns'
import type { Found, ImportFormat } from '#shared/import/found'
import type { ReadOptions } from '#shared/import/source'
import { isObject, type Json, type JsonObject } from '#shared/json'
import { isBfclAnswer, isBfclQuestion, readBfcl } from './bfcl'
import { isConversation, isMessage, readConversations } from './conversations'
import { readCsv } from './csv'
import { holdsTools, readDefinitions } from './definitions'
import type { Entries } from './entries'
import { isOpenApi, readOpenApi } from './openapi/openapi'
import { readRecords } from './records'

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

/** A text, with its items where it is JSON or YAML. Any other text has none. */
export interface Document extends Entries {
  text: string
  values: Json[]
}

interface FormatReader {
  recognises(values: Json[]): boolean
  read(document: Document, context: DocumentContext): Found
}

/** These are read by running something, in `read.ts`. */
type LiveFormat = 'module' | 'python' | 'mcp-server'

/** One document may mix the providers' shapes, so one reader takes them all. */
const DEFINITIONS: FormatReader = {
  recognises: (values) => values.some(holdsTools) && !most(values, hasRequestColumn),
  read: readDefinitions,
}

/** Every format of a document. The first that recognises it reads it. */
export const FORMAT_READERS: Record<Exclude<ImportFormat, LiveFormat>, FormatReader> = {
  csv: {
    recognises: (values) => values.length === 0,
    read: ({ text }, context) => readCsv(text, context),
  },
  openapi: {
    recognises: ([first]) => isOpenApi(first!),
    read: ({ values: [first] }, context) => readOpenApi(first as JsonObject, context),
  },
  bfcl: {
    recognises: (values) => most(values, isBfclQuestion) || most(values, isBfclAnswer),
    read: (document, { answers }) => {
      if (most(document.values, isBfclQuestion)) return readBfcl(document, answers?.())
      throw new UserError('These are BFCL’s answers. Import the file of questions, with these as its answers.')
    },
  },
  conversations: {
    recognises: (values) => most(values, isMessage) || most(values, isConversation),
    read: ({ values, entries, bad }) => {
      const whole = { where: 'the conversation', value: { messages: values } }
      return readConversations({ entries: most(values, isMessage) ? [whole] : entries, bad })
    },
  },
  openai: DEFINITIONS,
  'openai-responses': DEFINITIONS,
  anthropic: DEFINITIONS,
  gemini: DEFINITIONS,
  mcp: DEFINITIONS,
  records: {
    recognises: (values) => values.some(isObject) && !listsServers(values),
    read: readRecords,
  },
}

export function listsServers([first]: Json[]): boolean {
  return isObject(first) && first.mcpServers !== undefined
}

/** So that one odd item does not decide for the rest. */
function most(values: Json[], test: (value: Json) => boolean): boolean {
  return values.filter(test).length * 2 >= values.length
}

function hasRequestColumn(value: Json): boolean {
  return isObject(value) && Object.keys(value).some((key) => guessRole(key) === 'input')
}
