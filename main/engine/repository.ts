// From a repository to a project whose tools are linked to it.
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs'
import { basename, dirname, join, resolve, sep } from 'node:path'
import type { Repository } from '#shared/api/sources'
import { UserError } from '#shared/errors'
import { SETTINGS_FILE } from '#shared/format/settings-file'
import type { BadItem } from '#shared/import/found'
import { MODULE_FILE } from '#shared/import/source'
import { toolSourcesIn } from '#shared/sources/tool-files'
import { createProject } from '../project/create'
import { expandHome } from '../system/paths'
import { Engine } from './engine'

const MOST_FOLDERS = 300

function folderAt(typed: string): string {
  return resolve(expandHome(typed.trim()))
}

function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory()
}

/** Each ends in a separator, ready for the next name. With nothing typed, they are the home folder's. */
export function foldersAfter(typed: string): string[] {
  const path = folderAt(typed.trim() || '~')
  const [parent, start] = /(^|[/\\]|^~)$/.test(typed.trim())
    ? [path, '']
    : [dirname(path), basename(path).toLowerCase()]
  try {
    return readdirSync(parent)
      .filter((name) => !/^(\.|node_modules$)/.test(name) && name.toLowerCase().startsWith(start))
      .filter((name) => isFolder(join(parent, name)))
      .slice(0, MOST_FOLDERS)
      .map((name) => join(parent, name) + sep)
  } catch {
    return []
  }
}

export async function scanRepository(typed: string): Promise<Repository> {
  const dir = folderAt(typed)
  if (!isFolder(dir)) throw new UserError(`There is no folder ${dir}.`)
  const found = await (await import('../sources/discover')).findToolFiles(dir)
  const files = found.flatMap((file) =>
    MODULE_FILE.test(file.path) ? toolSourcesIn(file.path, readFileSync(join(dir, file.path), 'utf8')) : file,
  )
  const projectDir = existsSync(join(dir, SETTINGS_FILE)) ? dir : join(dir, 'callsheet')
  return { dir, files, projectDir, hasProject: existsSync(join(projectDir, SETTINGS_FILE)) }
}

interface LinkRequest {
  dir: string
  files: string[]
  projectDir: string
  python?: string
}

/** Asking for this is the user's consent to run the files. Where no tool comes in, no project is left behind. */
export async function linkRepository({
  dir,
  files,
  projectDir: typed,
  python,
}: LinkRequest): Promise<{ projectDir: string; tools: string[]; bad: BadItem[] }> {
  const projectDir = typed.startsWith('~') ? folderAt(typed) : resolve(dir, typed)
  const isNew = !existsSync(join(projectDir, SETTINGS_FILE))
  const made = existsSync(projectDir) ? join(projectDir, SETTINGS_FILE) : projectDir
  if (isNew) createProject(projectDir, { name: basename(dir) })
  const engine = new Engine(projectDir, { isTrusted: true })
  try {
    const interpreter = python && /[/\\]/.test(python) ? resolve(dir, python) : python
    const paths = files.map((file) => resolve(dir, file))
    return { projectDir, ...(await engine.imports.link(paths, { python: interpreter })) }
  } catch (error) {
    if (isNew) rmSync(made, { recursive: true, force: true })
    throw error
  } finally {
    await engine.close()
  }
}
