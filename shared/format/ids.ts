import { z } from 'zod'

const RESERVED_ON_WINDOWS = /^(?=(con|prn|aux|nul|(com|lpt)[\d¹²³]) *(\.|$))/i
const NOT_IN_A_FILE_NAME = /[^\p{L}\p{N}\p{M}_. -]+/gu
/** In UTF-16 units, of which none takes more than three of the 255 bytes that a file's name may have. */
const LONGEST_ID = 80

/** The nearest text that names a file on every system. Tools, suites and variants are stored under their IDs. */
export function toFileId(text: string): string {
  const id = text
    .replace(NOT_IN_A_FILE_NAME, '_')
    .replace(/^[. ]+/, '')
    .replace(RESERVED_ON_WINDOWS, '_')
    .slice(0, LONGEST_ID)
    .replace(/[. \p{Surrogate}]+$/u, '')
  return id.replace(RESERVED_ON_WINDOWS, '_') || '_'
}

export function fileIdProblem(id: string): string | undefined {
  if (toFileId(id) === id) return undefined
  return `\`${id}\` cannot name a file on every system. Try \`${toFileId(id)}\`.`
}

export const itemId = z.string().min(1, 'must not be empty')
