import { UserError } from '#shared/errors'
import { applyEdits, type Edit } from '#shared/format/edits'
import { linkOf } from '#shared/format/link'
import type { BadItem, Found } from '#shared/import/found'
import { planImport, type ImportPlan } from '#shared/import/plan'
import type { ListedServers, ReadOptions, Source } from '#shared/import/source'
import type { SourcesRead } from '../sources/import'
import type { Workspace } from '../workspace/workspace'

export class ImportOperations {
  #reading: typeof import('../sources/import') | undefined

  constructor(private readonly workspace: Workspace) {}

  /** Changes nothing: the user chooses what comes in, and `planImport` makes the edits. */
  async read(source: Source, options: ReadOptions, signal?: AbortSignal): Promise<Found> {
    return (await this.#load()).readToLink(this.workspace, source, options, signal)
  }

  async listedServers(source: Source): Promise<ListedServers | null> {
    return (await import('../import/mcp-config')).listedServers(this.workspace, source) ?? null
  }

  /** Of several sources, one that cannot be read is a bad item, and spoils only itself. */
  async readAll(sources: Source[], options: ReadOptions): Promise<SourcesRead> {
    return (await this.#load()).readAllToLink(this.workspace, sources, options)
  }

  save({ edits }: Pick<ImportPlan, 'edits'>): void {
    this.workspace.save(edits)
    if (edits.some(({ kind }) => kind === 'link')) this.#reading?.keepReadings(this.workspace)
  }

  /** Imports every tool of these files with no question asked, and replaces nothing. Returns the tools' IDs. */
  async link(paths: string[], options: ReadOptions): Promise<{ tools: string[]; bad: BadItem[] }> {
    const { read, bad } = await this.readAll(
      paths.map((path) => ({ kind: 'file', path })),
      options,
    )
    let { project } = this.workspace
    const edits: Edit[] = []
    const tools = new Set<string>()
    for (const { found } of read) {
      // A tool that is linked to this very file differs by edits made here, and is no second tool.
      const linked = planImport(project, found, { suite: 'imported' }).items.filter(
        ({ id, savedAs }) => linkOf(project, savedAs)?.file === found.origin?.files[id],
      )
      const resolutions = new Map(linked.map(({ key }) => [key, 'skip' as const]))
      const plan = planImport(project, found, { suite: 'imported', resolutions, onClash: 'keep-both' })
      for (const { kind, savedAs } of plan.items) if (kind === 'tool') tools.add(savedAs)
      bad.push(...found.bad)
      edits.push(...plan.edits)
      project = applyEdits(project, plan.edits)
    }
    if (tools.size === 0)
      throw new UserError(
        ['No tool could be read.', ...bad.map(({ where, message }) => `${where}: ${message}`)].join('\n'),
      )
    this.save({ edits })
    return { tools: [...tools], bad }
  }

  async #load(): Promise<typeof import('../sources/import')> {
    return (this.#reading ??= await import('../sources/import'))
  }
}
