import { mkdirSync, readFileSync, statSync } from 'node:fs'
import { dirname } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import { messageOf, UserError } from '#shared/errors'
import { LIMITS, megabytes } from '#shared/limits'

const SYSTEM_ERRORS: Record<string, string> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EROFS: 'the folder is read-only',
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  EISDIR: 'it is a folder',
  ENOENT: 'it does not exist',
  ERR_ENCODING_INVALID_ENCODED_DATA: 'it is not UTF-8 text. Save it as UTF-8',
}

export function describeSystemError(error: unknown): string {
  return SYSTEM_ERRORS[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error)
}

/** A file's text, or undefined where there is no such file. */
export function readText(path: string, shownAs = path): string | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false })
    if (!stats) return undefined
    if (!stats.isFile()) throw new Error('it is not a file')
    if (stats.size > LIMITS.fileBytes) throw new Error(`it is larger than the limit of ${megabytes(LIMITS.fileBytes)}`)
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path))
  } catch (error) {
    throw new UserError(`Cannot read ${shownAs}: ${describeSystemError(error)}.`)
  }
}

/** Replaces a file in one step, so that a crash leaves either the old text or the new. */
export function writeText(path: string, text: string, shownAs = path): void {
  try {
    if (statSync(path, { throwIfNoEntry: false })?.isFile() === false) throw new Error('it is not a file')
    mkdirSync(dirname(path), { recursive: true })
    writeFileAtomic.sync(path, text)
  } catch (error) {
    throw new UserError(`Cannot save ${shownAs}: ${describeSystemError(error)}.`)
  }
}
