import { existsSync, readdirSync, statSync } from 'node:fs'
import { basename, join, resolve } from 'node:path'
import type { Example } from '#shared/api/app'
import { UserError } from '#shared/errors'
import { FORMAT_VERSION } from '#shared/format/settings'
import { SETTINGS_FILE } from '#shared/format/settings-file'
import { valueAt } from '#shared/json'
import { suggest } from '#shared/text'
import { packagePath } from '../system/paths'
import { readText, writeText } from '../system/files'
import { parseYaml } from './yaml-read'
import { updateYaml } from './yaml-write'

const FIRST_EXAMPLE = 'weather-calculator'

/** An example's summary is the comment on the first line of its settings. */
export function listExamples(): Example[] {
  const ids = readdirSync(packagePath('examples')).filter((id) => id !== FIRST_EXAMPLE)
  return [FIRST_EXAMPLE, ...ids].map((id) => {
    const text = readText(packagePath('examples', id, SETTINGS_FILE)) ?? ''
    return { id, name: String(valueAt(parseYaml(text), ['value', 'name'])), summary: /^# (.*)/.exec(text)?.[1] ?? '' }
  })
}

/** Starts a project, which may share its folder with other files. None of them is overwritten. */
export function createProject(folder: string, options: { name?: string; example?: string } = {}): string {
  const dir = resolve(folder)
  if (existsSync(join(dir, SETTINGS_FILE))) throw new UserError(`${dir} already holds a project.`)
  const files = options.example
    ? exampleFiles(options.example)
    : new Map([[SETTINGS_FILE, updateYaml('', { version: FORMAT_VERSION, name: options.name ?? basename(dir) })]])
  const taken = [...files.keys()].find((path) => existsSync(join(dir, path)))
  if (taken) throw new UserError(`${join(dir, taken)} already exists. Choose another folder.`)
  for (const [path, text] of files) writeText(join(dir, path), text)

  const ignored = readText(join(dir, '.gitignore')) ?? ''
  if (!/^\/?\.env\*?\r?$/m.test(ignored))
    writeText(join(dir, '.gitignore'), `${ignored.replace(/([^\n])$/, '$1\n')}.env\n`)
  return dir
}

function exampleFiles(id: string): Map<string, string> {
  const known = listExamples().map((example) => example.id)
  if (!known.includes(id))
    throw new UserError(`There is no example \`${id}\`.${suggest(id, known)} There are: ${known.join(', ')}.`)
  const root = packagePath('examples', id)
  const filesIn = (folder: string): string[] =>
    readdirSync(join(root, folder))
      .filter((name) => !name.startsWith('.'))
      .flatMap((name) =>
        statSync(join(root, folder, name)).isDirectory() ? filesIn(join(folder, name)) : [join(folder, name)],
      )
  return new Map(filesIn('').map((path) => [path, readText(join(root, path)) ?? '']))
}
