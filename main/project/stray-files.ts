import { join } from 'node:path'
import { YAML_FILE } from '#shared/format/suite-files'
import { readText } from '../system/files'

/** Backups, notes and programs may quote an item without being one. */
const NEVER_AN_ITEM = /(?:[~#]|\.(?:bak|old|orig|rej|swp|tmp|mdx?|rst|[cm]?[jt]sx?|pyc?|sh))$/i
const CASE_TABLE = /^(?=.*\b(?:input|messages)\b)(?=.*\b(?:id|expect\w*|tool)\b).*[,;\t]/i

/** Why a file in `tools/`, `cases/` or `variants/` is not read, where its author would expect it to be. */
export function whyNotRead(dir: string, path: string): string | undefined {
  if (NEVER_AN_ITEM.test(path)) return undefined
  const [folder, ...inside] = path.split('/')
  if (folder === 'cases') {
    const text = textOf(join(dir, path))
    const hasKey = (keys: string): boolean => new RegExp(`(?:^|[\\s{,])"?(?:${keys})"?:`).test(text)
    if (!(hasKey('input|messages|call') && hasKey('id|expect')) && !CASE_TABLE.test(text.slice(0, 1000)))
      return undefined
    return 'This looks like a suite, but only .yaml and .yml files are read. Rename it, or import it and move it out of cases/.'
  }
  if (!YAML_FILE.test(path)) return undefined
  if (inside.length === 1) return 'Only files that end in .yaml are read. Rename this one.'
  // A tool's code may keep its own data in a folder.
  if (folder === 'tools' && !/^(?:parameters|fixtures|code|http|mcp):/m.test(textOf(join(dir, path)))) return undefined
  return `Only files that lie directly in ${folder}/ are read. Move this one there, or out of ${folder}/.`
}

function textOf(path: string): string {
  try {
    return readText(path) ?? ''
  } catch {
    // What is not text is no item.
    return ''
  }
}
