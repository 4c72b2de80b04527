import { z } from 'zod'

const RESERVED_ON_WINDOWS = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i
const NOT_IN_A_FILE_NAME = /[^\p{L}\p{N}\p{M}_. -]+/gu
const LONGEST_ID = 80

/** The nearest text that names a file on every system. Tools, suites and variants are stored under their IDs. */
export function toFileId(text: string): string {
  const id = Array.from(text.replace(NOT_IN_A_FILE_NAME, '_'))
    .slice(0, LONGEST_ID)
    .join('')
    .replace(/^[. ]+|[. ]+$/g, '')
  return id === '' || RESERVED_ON_WINDOWS.test(id) ? `_${id}` : id
}

export function fileIdProblem(id: string): string | undefined {
  if (toFileId(id) === id) return undefined
  return `\`${id}\` cannot name a file on every system. Try \`${toFileId(id)}\`.`
}

export const itemId = z.string().min(1, 'must not be empty')
