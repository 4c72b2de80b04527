import { globby } from 'globby'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import pLimit from 'p-limit'
import { MODULE_FILE } from '#shared/import/source'
import { isObject, parseJson, valueAt } from '#shared/json'
import { signsOfTools, type ToolFile } from '#shared/sources/tool-files'
import { definitionsIn } from '../import/definitions'

const FILES_AT_ONCE = 32
const CANDIDATE = /\.([cm]?[jt]sx?|py|json|ya?ml)$/i
/** Other people's code, build output and tests. */
const PASSED_OVER = [
  '**/{node_modules,site-packages,__pycache__,dist,build,out,coverage,test,tests,__tests__}/**',
  '**/*.{test,spec,d,min}.*',
  '**/{test_*,*_test,conftest}.py',
]
/** Marks a folder that `callsheet export` wrote, whose tools are copies. */
const EXPORT_RECORD = '.callsheet-export.json'

/** The files under `root` that define tools, found by their text. What git ignores is left out. */
export async function findToolFiles(root: string, pattern = '**'): Promise<ToolFile[]> {
  const all = await globby([pattern, `**/${EXPORT_RECORD}`], {
    cwd: root,
    ignore: PASSED_OVER,
    gitignore: true,
    followSymbolicLinks: false,
    suppressErrors: true,
  })
  const exported = all.flatMap((path) =>
    path.endsWith(`/${EXPORT_RECORD}`) ? path.slice(0, -EXPORT_RECORD.length) : [],
  )
  const paths = all.filter((path) => CANDIDATE.test(path) && !exported.some((folder) => path.startsWith(folder))).sort()
  const found = await pLimit(FILES_AT_ONCE).map(paths, async (path) => {
    const text = await readFile(join(root, path), 'utf8').catch(() => '')
    const signs = MODULE_FILE.test(path) ? signsOfTools(path, text) : signsInDocument(text)
    return signs ? [{ path, ...signs }] : []
  })
  return found.flat()
}

function signsInDocument(text: string): Omit<ToolFile, 'path'> | undefined {
  if (/(?:^|")(?:openapi|swagger)"?\s*:\s*["']?[23]\./m.test(text) && /(?:^|")paths"?\s*:/m.test(text)) {
    const names = Array.from(text.matchAll(/\boperationId"?\s*:\s*["']?([^\s"',}]+)/g), ([, name]) => name!)
    return { framework: 'OpenAPI', names }
  }
  const value = /"(?:parameters|input_schema|inputSchema)"\s*:\s*\{/.test(text) ? parseJson(text) : undefined
  if (value === undefined || (isObject(value) && value.messages)) return undefined
  const names = (definitionsIn(value) ?? [value]).map((item) => {
    const declared = valueAt(item, ['function']) ?? item
    const schema = ['parameters', 'input_schema', 'inputSchema'].map((key) => valueAt(declared, [key])).find(isObject)
    return schema?.type === undefined ? undefined : valueAt(declared, ['name'])
  })
  const named = names.filter((name) => typeof name === 'string')
  return named.length > 0 ? { framework: 'Tool JSON', names: named } : undefined
}
