import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import type { Problem } from '#shared/errors'
import { foldName } from '#shared/names'
import { describeSystemError } from '../system/files'

export const ITEM_FOLDERS = ['tools', 'cases', 'variants']
export const ITEM_FILE = /^(tools|cases|variants)\/([^/\\.][^/\\]*)\.yaml$/

/** A project's tool, suite and variant files. A file that would be passed over in silence is a problem. */
export function listItemFiles(dir: string): { paths: string[]; problems: Problem[] } {
  const paths = new Map<string, string>()
  const twins: string[] = []
  const problems: Problem[] = []
  const report = (file: string, message: string): number => problems.push({ file, line: 1, message })
  for (const folder of ITEM_FOLDERS.filter((name) => existsSync(join(dir, name)))) {
    let names: string[] = []
    try {
      names = readdirSync(join(dir, folder)).sort()
    } catch (error) {
      report(folder, `Cannot list ${folder}: ${describeSystemError(error)}.`)
    }
    for (const name of names) {
      const path = `${folder}/${name}`
      const twin = paths.get(foldName(path))
      if (!ITEM_FILE.test(path)) {
        if (/^[^.].*\.ya?ml$/i.test(name)) report(path, 'Only files that end in .yaml are read. Rename this one.')
      } else if (twin) {
        twins.push(path)
        report(path, `On Windows and macOS this is the same file as ${twin}. Rename one of them.`)
      } else paths.set(foldName(path), path)
    }
  }
  return { paths: [...paths.values(), ...twins], problems }
}
