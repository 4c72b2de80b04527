import { isAbsolute, join, relative, sep } from 'node:path'
import { UserError } from '#shared/errors'
import type { Found } from '#shared/import/found'
import { toJson } from '#shared/json-text'
import { CodeProcess } from '../tools/code-process'
import { compileModule } from '../tools/compile'
import type { Workspace } from '../workspace/workspace'
import { collectListed, LOAD_TIMEOUT_MS, type ListedTool } from './listed'

/** The user's own LangChain writes the definitions, so they are the ones that the user's program sends. */
function listerOf(path: string): string {
  return `
import * as exported from ${toJson(path)}
import { convertToOpenAITool } from '@langchain/core/utils/function_calling'

const isTool = (value) => typeof value?.invoke === 'function' && typeof value.name === 'string' && 'schema' in value

export default function list() {
  const places = new Map()
  for (const [name, value] of Object.entries(exported)) if (isTool(value)) places.set(value, name)
  for (const [name, value] of Object.entries(exported)) {
    if (typeof value !== 'object' || isTool(value)) continue
    for (const item of Object.values(value?.tools ?? value ?? {}))
      if (isTool(item) && !places.has(item)) places.set(item, name + '.' + item.name)
  }
  return Array.from(places, ([tool, place]) => {
    try {
      return { place, definition: convertToOpenAITool(tool), returnDirect: tool.returnDirect }
    } catch (error) {
      return { place, error: error.message }
    }
  })
}`
}

/** The LangChain tools that a TypeScript or JavaScript module exports. They go on running from that module. */
export async function readModule(workspace: Workspace, path: string, signal: AbortSignal): Promise<Found> {
  workspace.requireTrust('run a module and list its tools')
  if (path.includes('#'))
    throw new UserError(`A \`code\` body cannot name ${path}, since # marks the export. Rename it.`)
  const { code } = await compileModule(workspace.dir, path, listerOf(path))
  const child = new CodeProcess(workspace.dir, workspace.secrets.variables())
  try {
    const loaded = await child.request({ kind: 'load', code }, LOAD_TIMEOUT_MS, signal)
    const { result, error } =
      loaded.error === undefined
        ? await child.request({ kind: 'call', exportName: 'default', args: {} }, LOAD_TIMEOUT_MS, signal)
        : loaded
    if (error !== undefined) throw new UserError(workspace.secrets.mask(`${path} could not be loaded. ${error}`))
    const file = referenceTo(workspace.dir, path)
    return collectListed('module', result as unknown as ListedTool[], (place) => `${file}#${place}`)
  } finally {
    child.kill()
  }
}

/** Relative wherever it can be, so that the project works in every checkout. */
function referenceTo(dir: string, path: string): string {
  const route = relative(join(dir, 'tools'), path)
  const portable = route.replaceAll(sep, '/')
  return isAbsolute(route) || portable.startsWith('../') ? portable : `./${portable}`
}
