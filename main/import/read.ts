import { existsSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { UserError } from '#shared/errors'
import type { Found } from '#shared/import/found'
import { MODULE_FILE, type ReadOptions, type Source } from '#shared/import/source'
import { readText } from '../system/files'
import type { Workspace } from '../workspace/workspace'
import { readDocument } from './detect'
import type { ModuleTarget } from './module'

/** Finds the tools and cases in a source. A relative path starts from the project's folder. */
export async function readSource(
  workspace: Workspace,
  source: Source,
  options: ReadOptions & Pick<ModuleTarget, 'copy'> = {},
  signal = new AbortController().signal,
): Promise<Found> {
  if (source.kind === 'mcp') return (await import('./mcp')).readMcpServer(workspace, source.server, signal, source.name)
  const context = { ...options, tools: workspace.project.tools }
  if (source.kind === 'text')
    return readDocument(source.text, { ...context, name: source.name, answers: () => source.answers })

  const path = resolve(workspace.dir, source.path)
  if (!existsSync(path)) throw new UserError(`There is no file ${path}.`)
  if (MODULE_FILE.test(path))
    return (await import('./module')).readModuleTools(workspace, { ...options, path, factory: source.factory }, signal)
  if (/\.(xlsx?|ods|numbers)$/i.test(path)) throw new UserError('Save the sheet as CSV UTF-8, and import that file.')
  const name = basename(path)
  const answers = (): string | undefined => source.answers ?? readText(join(dirname(path), 'possible_answer', name))
  return readDocument(readText(path) ?? '', { ...context, name, path, answers })
}
