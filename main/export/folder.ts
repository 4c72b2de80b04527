import { createHash } from 'node:crypto'
import { readFileSync, rmSync } from 'node:fs'
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path'
import { z } from 'zod'
import {
  isInTheWay,
  type ExportOptions,
  type ExportSummary,
  type FileState,
  type FolderReport,
  type SaveReport,
} from '#shared/api/export'
import type { ExportFormat } from '#shared/api/export-formats'
import { UserError } from '#shared/errors'
import { own, parseJson } from '#shared/json'
import { toJson } from '#shared/json-text'
import { describeSystemError, readText, writeText } from '../system/files'
import { isDefinitionFormat } from './definitions'
import { buildExport, finalText, type Source } from './export'

/** Records what export wrote, so that it can tell its own files from the user's. It belongs in git with them. */
const MANIFEST = '.callsheet-export.json'

const insideFolder = z.string().refine((path) => !isAbsolute(path) && !path.split(/[/\\]/).includes('..'))
const manifestSchema = z.record(
  z.string(),
  z.object({ tools: z.array(z.string()).optional(), files: z.record(insideFolder, z.string()) }),
)
type Manifest = z.infer<typeof manifestSchema>

interface PlannedFile {
  path: string
  state: FileState
  /** Undefined for a file that is no longer exported. */
  text?: string
}

/** An export beside the folder that it goes into. Exports of different languages may share a folder. */
export class ExportPlan {
  private constructor(
    readonly dir: string,
    readonly summary: ExportSummary,
    private readonly files: PlannedFile[],
    private readonly manifest: Manifest,
  ) {}

  /** `out` is a folder, or for JSON definitions also a `.json` file. */
  static async make(source: Source, options: ExportOptions, out: string): Promise<ExportPlan> {
    const fileName = isDefinitionFormat(options.format) && /\.json$/i.test(out) ? basename(out) : undefined
    const dir = resolve(fileName ? dirname(out) : out)
    const manifest = readManifest(dir)
    const key = fileName ?? manifestKey(options.format)
    const earlier = own(manifest, key)
    const tools = withEarlierTools(source, options.tools, earlier)
    const { files, ...summary } = buildExport(source, { ...options, tools })

    const texts = new Map<string, string | undefined>()
    for (const file of files) texts.set(fileName ?? file.path, await finalText(file))
    const hashes = Object.fromEntries([...texts].map(([path, text]) => [path, hash(text!)]))
    for (const path of Object.keys(earlier?.files ?? {})) if (!texts.has(path)) texts.set(path, undefined)
    const planned = [...texts].flatMap(([path, text]): PlannedFile[] => {
      refuseProjectFile(source, join(dir, path))
      const state = stateOf(hashOnDisk(join(dir, path)), own(hashes, path), own(earlier?.files, path))
      return state ? [{ path, text, state }] : []
    })
    return new ExportPlan(dir, summary, planned, { ...manifest, [key]: { tools, files: hashes } })
  }

  get report(): FolderReport {
    return { dir: this.dir, files: this.files.map(({ path, state }) => ({ path, state })) }
  }

  /** Writes nothing where a file of the user's is in the way, unless forced. */
  save(force = false): SaveReport {
    if (!force && this.files.some(isInTheWay)) return { ...this.report, isSaved: false }
    // Removals come first: on a disk that ignores case, a renamed file may be its own successor.
    const removed = this.files.filter(({ text }) => text === undefined)
    for (const { path } of removed) remove(join(this.dir, path))
    for (const { path, text, state } of this.files) {
      if (text !== undefined && (state !== 'current' || removed.length > 0)) writeText(join(this.dir, path), text)
    }
    writeText(join(this.dir, MANIFEST), `${toJson(this.manifest, 2)}\n`)
    return { ...this.report, isSaved: true }
  }
}

function manifestKey(format: ExportFormat): string {
  if (isDefinitionFormat(format)) return `tools.${format}.json`
  return format === 'python' ? '__init__.py' : 'index.ts'
}

/** Exporting one tool adds it to those that the folder already has. */
function withEarlierTools(
  { project }: Source,
  tools: string[] | undefined,
  earlier: Manifest[string] | undefined,
): string[] | undefined {
  if (!tools || !earlier) return tools
  const kept = earlier.tools?.filter((id) => own(project.tools, id))
  const unknown = tools.some((id) => !own(project.tools, id))
  return unknown ? tools : kept && [...new Set([...kept, ...tools])].sort()
}

/** Without a readable manifest, every file that differs counts as the user's, which is the safe side. */
function readManifest(dir: string): Manifest {
  return manifestSchema.safeParse(parseJson(readText(join(dir, MANIFEST)) ?? '')).data ?? {}
}

function stateOf(
  found: string | undefined,
  wanted: string | undefined,
  written: string | undefined,
): FileState | undefined {
  if (found === undefined) return wanted === undefined ? undefined : 'missing'
  if (found === wanted) return 'current'
  if (found === written) return wanted === undefined ? 'obsolete' : 'outdated'
  // An edited file that is no longer exported is in nobody's way, and becomes the user's.
  if (wanted === undefined) return undefined
  return written === undefined ? 'foreign' : 'edited'
}

/** Git may change line endings on checkout, which is no edit. */
function hash(text: string): string {
  return createHash('sha256').update(text.replaceAll('\r\n', '\n')).digest('hex').slice(0, 32)
}

function hashOnDisk(path: string): string | undefined {
  try {
    return hash(readFileSync(path, 'utf8'))
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined
    throw new UserError(`Cannot read ${path}: ${describeSystemError(error)}.`)
  }
}

function remove(path: string): void {
  try {
    rmSync(path, { force: true })
  } catch (error) {
    throw new UserError(`Cannot remove ${path}: ${describeSystemError(error)}.`)
  }
}

function refuseProjectFile({ dir, project }: Source, path: string): void {
  const isBody = own(project.sources, relative(dir, path).replaceAll('\\', '/')) ?? own(project.sources, path)
  if (isBody !== undefined)
    throw new UserError(`${path} is the body of a tool, and the export would replace it. Export into another folder.`)
}
