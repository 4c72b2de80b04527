import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs'
import { join } from 'node:path'
import type { Problem } from '#shared/errors'
import { SETTINGS_FILE } from '#shared/format/settings-file'
import { suiteOfFile } from '#shared/format/suite-files'
import { foldName } from '#shared/names'
import { describeSystemError } from '../system/files'
import { whyNotRead } from './stray-files'

export const ITEM_FOLDERS = ['tools', 'cases', 'variants', 'links']
export const ITEM_FILE =
  /^(?:(?:tools|variants|links)\/[^/\\.][^/\\]*\.yaml|cases(?:\/[^/\\.][^/\\]*)+\.[Yy][Aa]?[Mm][Ll])$/
/** The usual misspelling of the settings file's name. */
export const STRAY_SETTINGS_FILE = 'callsheet.yml'

/** The ID of the tool, suite, variant or link that an `ITEM_FILE` holds. */
export function idOfFile(path: string): string {
  return path.startsWith('cases/') ? suiteOfFile(path) : path.slice(path.indexOf('/') + 1, -'.yaml'.length)
}

export function isPassedOver(name: string): boolean {
  return name.startsWith('.') || name === 'node_modules'
}

/** A project's tool, suite, variant and link files. A file that would be passed over in silence is a problem. */
export function listItemFiles(dir: string): { paths: string[]; problems: Problem[] } {
  const paths = new Map<string, string>()
  const twins: string[] = []
  const problems: Problem[] = []
  const report = (file: string, message: string): number => problems.push({ file, line: 1, message })
  const addFile = (path: string): void => {
    const twin = paths.get(foldName(path))
    if (!ITEM_FILE.test(path)) {
      const reason = whyNotRead(dir, path)
      if (reason) report(path, reason)
    } else if (twin) {
      twins.push(path)
      report(path, `On Windows and macOS this is the same file as ${twin}. Rename one of them.`)
    } else paths.set(foldName(path), path)
  }
  /** `above` holds the real paths of the folders on the way here, since a link may lead back to one. */
  const addFolder = (folder: string, above: string[]): void => {
    try {
      const real = realpathSync(join(dir, folder))
      if (above.includes(real)) return
      const entries = readdirSync(real, { withFileTypes: true }).filter(({ name }) => !isPassedOver(name))
      for (const entry of entries.sort((left, right) => (left.name < right.name ? -1 : 1))) {
        const path = `${folder}/${entry.name}`
        const target = entry.isSymbolicLink() ? statSync(join(dir, path), { throwIfNoEntry: false }) : entry
        if (target?.isDirectory() && !ITEM_FILE.test(path)) addFolder(path, [...above, real])
        else addFile(path)
      }
    } catch (error) {
      report(folder, `Cannot list ${folder}: ${describeSystemError(error)}.`)
    }
  }
  for (const folder of ITEM_FOLDERS) if (existsSync(join(dir, folder))) addFolder(folder, [realpathSync(dir)])
  if (existsSync(join(dir, STRAY_SETTINGS_FILE)))
    report(STRAY_SETTINGS_FILE, `Only ${SETTINGS_FILE} is read. Move these settings there, and delete this file.`)
  return { paths: [...paths.values(), ...twins], problems }
}
