import { createHash } from 'node:crypto'
import { isAbsolute, join } from 'node:path'
import { z } from 'zod'
import { parseJson } from '#shared/json'
import { readText } from '../system/files'

/** Records what export wrote, so that it can tell its own files from the user's. It belongs in git with them. */
export const RECORDS_FILE = '.callsheet-export.json'

const insideFolder = z.string().refine((path) => !isAbsolute(path) && !path.split(/[/\\]/).includes('..'))
const recordSchema = z.object({
  tools: z.array(z.string()).optional(),
  /** The hash of each file that is export's own. */
  files: z.record(insideFolder, z.string()),
  /** By ID, the tools that have a handler. One that `isLeft` has lost its tool, and the user has been told. */
  handlers: z
    .record(z.string(), z.object({ module: insideFolder, marks: z.array(z.string()), isLeft: z.boolean().optional() }))
    .optional(),
})
export type ExportRecord = z.infer<typeof recordSchema>

/** By each export's first file. Without a readable record, every file that differs counts as the user's, which is the safe side. */
export function readRecords(dir: string): Record<string, ExportRecord> {
  return z.record(z.string(), recordSchema).safeParse(parseJson(readText(join(dir, RECORDS_FILE)) ?? '')).data ?? {}
}

/** Git may change line endings on checkout, which is no edit. */
export function hash(text: string): string {
  return createHash('sha256').update(text.replaceAll('\r\n', '\n')).digest('hex').slice(0, 32)
}
