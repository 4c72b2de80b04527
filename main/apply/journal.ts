// What each apply changed, kept in .callsheet/ so that it can be undone, and taken back after a crash.
import { existsSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import type { Applied } from '#shared/api/apply'
import type { Path } from '#shared/json'
import { fromJson, toJson } from '#shared/json-text'
import { writeText } from '../system/files'
import { localPath } from '../system/local-folder'
import type { Range } from './text/splices'

const FOLDER = 'applied'
const MOST_KEPT = 20

export interface FileRecord {
  /** From the project's folder, so that it holds when the repository is moved. */
  file: string
  /** From the repository, for the user to read. */
  shown: string
  after: string
  /** Turn `after` into what the file was. */
  undo: (Range & { text: string; isImport?: boolean })[]
}

export interface FieldRecord {
  tool: string
  name: string
  path: Path
  /** In the source. */
  before?: string
  after?: string
  /** What the project had. */
  here?: string
}

export interface ApplyRecord {
  at: string
  files: FileRecord[]
  fields: FieldRecord[]
  /** The process that wrote it. */
  pid: number
}

export function summaryOf({ at, files, fields }: ApplyRecord): Applied {
  return { at, files: files.map(({ shown }) => shown), descriptions: fields.length }
}

function folderOf(projectDir: string): string {
  return join(projectDir, '.callsheet', FOLDER)
}

/** The oldest comes first. */
function namesIn(projectDir: string): string[] {
  const folder = folderOf(projectDir)
  return existsSync(folder)
    ? readdirSync(folder)
        .filter((name) => /^\d+\.\w+\.json$/.test(name))
        .sort()
    : []
}

/** A record is `pending` until the second reading has proven its files. */
type State = 'pending' | 'proven'

function pathOf(projectDir: string, { at }: ApplyRecord, state: State): string {
  return join(folderOf(projectDir), `${Date.parse(at)}.${state}.json`)
}

export function lastRecord(projectDir: string, state: State): ApplyRecord | undefined {
  const name = namesIn(projectDir).findLast((each) => each.endsWith(`.${state}.json`))
  // Not by `readText`, whose limit a record of several large documents could pass.
  return name ? (fromJson(readFileSync(join(folderOf(projectDir), name), 'utf8')) as unknown as ApplyRecord) : undefined
}

export function beginRecord(projectDir: string, record: ApplyRecord): void {
  localPath(projectDir, FOLDER)
  for (const name of namesIn(projectDir).slice(0, -MOST_KEPT)) rmSync(join(folderOf(projectDir), name))
  writeText(pathOf(projectDir, record, 'pending'), toJson(record))
}

export function proveRecord(projectDir: string, record: ApplyRecord): void {
  renameSync(pathOf(projectDir, record, 'pending'), pathOf(projectDir, record, 'proven'))
}

export function dropRecord(projectDir: string, record: ApplyRecord): void {
  for (const state of ['pending', 'proven'] as const) rmSync(pathOf(projectDir, record, state), { force: true })
}
