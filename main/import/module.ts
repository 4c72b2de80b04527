import { existsSync, readFileSync, statSync } from 'node:fs'
import { basename, isAbsolute, join, relative, sep } from 'node:path'
import { UserError } from '#shared/errors'
import { SETTINGS_FILE } from '#shared/format/settings-file'
import type { Found } from '#shared/import/found'
import { toolSourcesIn } from '#shared/sources/tool-files'
import type { ProjectContext } from '../project/context'
import { IN_A_PACKAGE } from '../project/imports'
import { foldersInRepository } from '../project/python-module'
import { CodeModule, LOAD_TIMEOUT_MS } from '../tools/code-module'
import { CodeProcess } from '../tools/code-process'
import { inCopy, inOriginal, type RepositoryCopy } from '../tools/repository-copy'
import type { Framework, Listing, WorkerReply } from '../tools/worker-protocol'
import { Collector } from './collector'
import { addDefinition } from './definitions'

export interface ModuleTarget {
  /** Absolute. */
  path: string
  /** The export to take the tools from. A function is called, with no arguments. */
  factory?: string
  python?: string
  /** Set where `path` lies in a copy of the repository. Each `code` still names the original's file. */
  copy?: RepositoryCopy
}

export interface ModuleTools extends Found {
  inputs: string[]
  /** By the IDs of `tools`. `origin` is where a Python tool's function or class starts. */
  details: Record<string, { framework: Framework; origin?: { file: string; line: number } }>
}

/** Runs a module, and gives its tools as their own framework sends them. Each goes on running from that module. */
export async function readModuleTools(
  context: ProjectContext,
  target: ModuleTarget,
  signal: AbortSignal,
): Promise<ModuleTools> {
  context.requireTrust('run a module and list its tools')
  const { path, copy } = target
  if (path.includes('#'))
    throw new UserError(`A \`code\` body cannot name ${path}, since # marks the export. Rename it.`)
  const module = new CodeModule(context, path, target)
  const { tools, files, instructions } = await listTools(context, module, target, signal)
  if (tools.length === 0)
    throw new UserError(
      target.factory
        ? `\`${target.factory}\` of ${path} gives no tool.`
        : `${path} has no tool that can be reached from outside. ${adviceFor(path)}`,
      { code: 'no-tools' },
    )
  const file = referenceTo(context.dir, inOriginal(copy, path))
  const collector = new Collector()
  const details: ModuleTools['details'] = {}
  for (const { place, framework, definition, origin, error } of tools) {
    collector.attempt(place, () => {
      if (!definition) throw new UserError(`Its definition cannot be written as JSON: ${error}`)
      const rest = { returnDirect: definition.returnDirect === true || undefined, code: `${file}#${place}` }
      details[addDefinition(collector, definition, rest)] = { framework, origin }
    })
  }
  const named = module.python && target.python?.trim()
  const python = named ? portableInterpreter(context.dir, named) : undefined
  const inputs = [...new Set(files)].filter(isUsersFile).sort()
  return { ...collector.finish(module.python ? 'python' : 'module'), inputs, details, instructions, python }
}

function adviceFor(path: string): string {
  const sources = toolSourcesIn(basename(path), readFileSync(path, 'utf8'))
  const factories = sources.flatMap((source) => (source.path.includes('#') ? source.path : []))
  if (factories.length > 0) return `Name the function that makes them: ${factories.join(', ')}.`
  if (sources[0]?.framework === 'MCP server') return 'Import the server by its command, as mcp:COMMAND.'
  return `Export each tool, or name the function that makes them, as in ${basename(path)}#FUNCTION.`
}

async function listTools(
  { dir, secrets }: ProjectContext,
  module: CodeModule,
  { path, factory, copy }: ModuleTarget,
  signal: AbortSignal,
): Promise<Listing> {
  const bundle = module.python
    ? undefined
    : await (await import('../tools/compile')).compileModules(dir, [module.path], copy)
  const compiled = bundle?.modules.get(module.path) ?? { files: [] }
  if ('error' in compiled) throw new UserError(compiled.error)
  const child = new CodeProcess(module.python, inCopy(copy, dir), secrets.variables())
  const checked = (reply: WorkerReply): WorkerReply => {
    signal.throwIfAborted()
    if (reply.error === undefined) return reply
    throw new UserError(secrets.mask(`${path} could not be loaded. ${module.masked({ error: reply.error }).error}`))
  }
  try {
    checked(await module.load(child, bundle, { isListing: true }, signal))
    const { result } = checked(
      await child.request({ kind: 'list', path: module.path, factory }, LOAD_TIMEOUT_MS, signal),
    )
    // Definitions are written into the project, where a key must never be.
    const listing = module.masked({ result: result! }).result as unknown as Listing
    return { ...listing, files: [...compiled.files, ...listing.files] }
  } finally {
    child.kill()
  }
}

/** Not a package's, the system's or a `.env`, which differ from one machine to the next. */
function isUsersFile(path: string): boolean {
  if (
    IN_A_PACKAGE.test(path) ||
    /^\/(etc|proc|sys|dev|usr\/(share|lib))\//.test(path) ||
    basename(path).startsWith('.')
  )
    return false
  return existsSync(path) && statSync(path).isFile()
}

/** One in the project's repository lies at the same place in every checkout. */
function portableInterpreter(dir: string, python: string): string {
  const repository = foldersInRepository(join(dir, SETTINGS_FILE)).at(-1)!
  return python.startsWith(repository + sep) ? relative(dir, python).replaceAll(sep, '/') : python
}

/** Relative wherever it can be, so that the project works in every checkout. */
function referenceTo(dir: string, path: string): string {
  const route = relative(join(dir, 'tools'), path)
  const portable = route.replaceAll(sep, '/')
  return isAbsolute(route) || portable.startsWith('../') ? portable : `./${portable}`
}
