import { readFileSync } from 'node:fs'
import { basename, dirname, join, relative, resolve } from 'node:path'
import {
  isInTheWay,
  type ExportOptions,
  type ExportSummary,
  type FileState,
  type FolderReport,
  type SaveReport,
} from '#shared/api/export'
import { UserError } from '#shared/errors'
import { own } from '#shared/json'
import { toJson } from '#shared/json-text'
import { foldName } from '#shared/names'
import { describeSystemError, writeTogether } from '../system/files'
import { buildExport, finalText, isDefinitionFormat, type Source } from './export'
import { findHandlers, marksOf, type Handlers } from './handlers'
import { hash, readRecords, RECORDS_FILE, type ExportRecord } from './record'
import { targetOf } from './targets'
import type { Bundle } from './types'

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
    private readonly records: Record<string, ExportRecord>,
  ) {}

  /** `out` is a folder, or for JSON definitions also a `.json` file. */
  static async make(source: Source, options: ExportOptions, out: string): Promise<ExportPlan> {
    const { handlers: syntax } = targetOf(options.format)
    const { dir, fileName, key, records, tools, bundle, written, left } = buildInto(source, options, out)
    const earlier = own(records, key)
    const { files, ...summary } = bundle

    const texts = new Map<string, string | undefined>()
    for (const file of files) texts.set(fileName ?? file.path, await finalText(file))
    const usersOwn = new Set([...written.values()].map(({ destination }) => destination))
    const generated = [...texts].filter(([path]) => !usersOwn.has(path))
    // These may be replaced, since they are as export left them, or since the user's code in them moves on.
    const replaceable = new Map(Object.entries(earlier?.files ?? {}))
    for (const { path, whole } of written.values()) {
      replaceable.set(path, hashOnDisk(join(dir, path))!)
      if (whole) texts.set(`${path}.old`, whole)
    }
    const planned = [...new Set([...texts.keys(), ...replaceable.keys()])].flatMap((path): PlannedFile[] => {
      refuseProjectFile(source, join(dir, path))
      const text = texts.get(path)
      const state = stateOf(hashOnDisk(join(dir, path)), text === undefined ? text : hash(text), replaceable.get(path))
      return state ? [{ path, text, state }] : []
    })
    const withHandler = summary.tools.filter(({ file }) => syntax && texts.has(syntax.pathFor(file)))
    const handlers = withHandler.map(({ id, file }) => [id, { module: file, marks: marksOf(source.project, id) }])
    const record: ExportRecord = {
      tools,
      files: Object.fromEntries(generated.map(([path, text]) => [path, hash(text!)])),
      handlers: syntax && { ...left, ...Object.fromEntries(handlers) },
    }
    return new ExportPlan(dir, summary, planned, { ...records, [key]: record })
  }

  get report(): FolderReport {
    return { dir: this.dir, files: this.files.map(({ path, state }) => ({ path, state })) }
  }

  /** Writes nothing where a file of the user's is in the way, unless forced. */
  save(force = false): SaveReport {
    if (!force && this.files.some(isInTheWay)) return { ...this.report, isSaved: false }
    const changed = this.files.filter(({ state }) => state !== 'current')
    // On a disk that ignores case, a renamed file may be its own successor, and so be removed.
    const removed = new Set(changed.flatMap(({ path, text }) => (text === undefined ? foldName(path) : [])))
    const files = this.files.filter(({ path, state }) => state !== 'current' || removed.has(foldName(path)))
    const records = `${toJson(this.records, 2)}\n`
    writeTogether(this.dir, new Map(files.map(({ path, text }) => [path, text])).set(RECORDS_FILE, records))
    return { ...this.report, isSaved: true }
  }
}

interface PlacedExport extends Omit<Handlers, 'notes'> {
  dir: string
  /** Set where `out` names the one file. */
  fileName?: string
  /** This export's, among the folder's `records`. */
  key: string
  records: Record<string, ExportRecord>
  tools?: string[]
  bundle: Bundle
}

/** The export for `out`, with the tools that it already has and the handlers that the user has written there. */
export function buildInto(source: Source, given: ExportOptions, out: string): PlacedExport {
  const { entry, handlers: syntax } = targetOf(given.format)
  const fileName = isDefinitionFormat(given.format) && /\.json$/i.test(out) ? basename(out) : undefined
  const dir = resolve(fileName ? dirname(out) : out)
  const [key, records] = [fileName ?? entry, readRecords(dir)]
  const options = { ...given, tools: withEarlierTools(source, given.tools, own(records, key)) }
  const place = { dir, fileName, key, records, tools: options.tools }
  const plain = buildExport(source, options, { out: dir, handled: new Set() })
  if (!syntax) return { ...place, bundle: plain, written: new Map() }
  const { written, left, notes } = findHandlers(source.project, plain, dir, syntax, own(records, key))
  const bundle = written.size > 0 ? buildExport(source, options, { out: dir, handled: new Set(written.keys()) }) : plain
  const texts = new Map([...written.values()].map(({ destination, text }) => [destination, text]))
  const files = bundle.files.map((file) =>
    texts.has(file.path) ? { path: file.path, text: texts.get(file.path)! } : file,
  )
  return { ...place, bundle: { ...bundle, files, notes: [...notes, ...bundle.notes] }, written, left }
}

/** Exporting one tool adds it to those that the folder already has. */
function withEarlierTools(
  { project }: Source,
  tools: string[] | undefined,
  earlier: ExportRecord | undefined,
): string[] | undefined {
  if (!tools || !earlier) return tools
  const kept = earlier.tools?.filter((id) => own(project.tools, id))
  const unknown = tools.some((id) => !own(project.tools, id))
  return unknown ? tools : kept && [...new Set([...kept, ...tools])].sort()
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

function hashOnDisk(path: string): string | undefined {
  try {
    return hash(new TextDecoder().decode(readFileSync(path)))
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined
    throw new UserError(`Cannot read ${path}: ${describeSystemError(error)}.`)
  }
}

function refuseProjectFile({ dir, project }: Source, path: string): void {
  const isBody = own(project.sources, relative(dir, path).replaceAll('\\', '/')) ?? own(project.sources, path)
  if (isBody !== undefined)
    throw new UserError(`${path} is the body of a tool, and the export would replace it. Export into another folder.`)
}
