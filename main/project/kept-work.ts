import { createHash } from 'node:crypto'
import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { keptSchema, type Kept } from '#shared/api/project'
import { SETTINGS_FILE } from '#shared/format/settings-file'
import { parseJson } from '#shared/json'
import { toJson } from '#shared/json-text'
import { readText, writeTogether } from '../system/files'
import { localPath } from '../system/local-folder'
import { profileDir } from '../system/paths'

const hashOf = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 32)

/** Work waits in the profile while the project's folder is gone, full or read-only, which is when saves fail too. */
function spareFolder(projectDir: string): string {
  return join(profileDir(), 'work', hashOf(projectDir))
}

function entriesIn(folder: string): Kept[] {
  const files = existsSync(folder) ? readdirSync(folder).filter((file) => file.endsWith('.json')) : []
  return files.flatMap((file) => keptSchema.safeParse(parseJson(readText(join(folder, file)) ?? '')).data ?? [])
}

/** Work that is in none of the project's files: unsaved edits, drafts, set-aside bodies. A later entry outranks an earlier. */
export function readKeptWork(projectDir: string): Kept[] {
  return [join(projectDir, '.callsheet/work'), spareFolder(projectDir)].flatMap(entriesIn)
}

/** Each entry has a file, so that two windows never write over each other's. One with no value is removed. */
export function keepWork(projectDir: string, entry: Kept): void {
  const write = (folder: string, text?: string): void =>
    writeTogether(folder, new Map([[`${hashOf(entry.name)}.json`, text]]))
  const text = toJson(entry)
  if (!existsSync(join(projectDir, SETTINGS_FILE))) return write(spareFolder(projectDir), text)
  try {
    write(localPath(projectDir, 'work'), entry.value === undefined ? undefined : text)
  } catch {
    return write(spareFolder(projectDir), text)
  }
  write(spareFolder(projectDir))
}
