import type { Readable, Writable } from 'node:stream'
import type { ExportOptions, ExportPreview, ServeOptions, ServerLaunch } from '#shared/api/export'
import { UserError } from '#shared/errors'
import type { ExportPlan } from '../export/folder'
import type { Bundle } from '../export/types'
import { packagePath } from '../system/paths'
import type { Workspace } from '../workspace/workspace'
import { guarded, refuseMistakes, type Uses } from './guard'

export interface Serving {
  /** Resolves once the calls under way are answered. */
  drain(): Promise<void>
  close(): Promise<void>
}

function usesOf({ variant, tests = false }: Partial<ExportOptions>): Uses {
  return { variants: [variant], cases: tests }
}

/** Writing the tools out, and serving them over MCP. */
export class ExportOperations {
  constructor(private readonly workspace: Workspace) {}

  async preview(
    options: ExportOptions,
    wanted: { path?: string; tool?: string; out?: string },
  ): Promise<ExportPreview> {
    refuseMistakes(this.workspace, usesOf(options))
    return (await import('../export/preview')).previewExport(this.workspace, options, wanted)
  }

  /** An export that is one JSON file, and so needs no folder. */
  definitions(options: ExportOptions): Promise<Bundle> {
    return guarded(this.workspace, usesOf(options), async () => {
      const { buildExport, isDefinitionFormat } = await import('../export/export')
      if (!isDefinitionFormat(options.format)) throw new UserError('Name the export’s folder with --out.')
      return buildExport(this.workspace, options)
    })
  }

  /** What an export would do to the folder `out`. Its `save` does it. */
  plan(options: ExportOptions, out: string): Promise<ExportPlan> {
    return guarded(this.workspace, usesOf(options), async () =>
      (await import('../export/folder')).ExportPlan.make(this.workspace, options, out),
    )
  }

  /** How a client starts `callsheet mcp` of this very installation. */
  serverLaunch({ variant, tools }: ServeOptions): Promise<ServerLaunch> {
    const { workspace } = this
    // On the command line, starting a project counts as trusting it.
    workspace.requireTrust('serve its tools')
    return guarded(workspace, usesOf({ variant }), async () => {
      const { toolsToServe } = await import('../export/selection')
      toolsToServe(workspace, { variant, tools })
      const flags = [...(variant ? [`--variant=${variant}`] : []), ...(tools ?? []).map((id) => `--tool=${id}`)]
      return {
        // Full paths, since a client seldom has the user's PATH, and a desktop app brings no `callsheet` command.
        command: process.execPath,
        args: [packagePath('out/main/cli.js'), 'mcp', workspace.dir, ...flags],
        ...(process.versions.electron && { env: { ELECTRON_RUN_AS_NODE: '1' } }),
      }
    })
  }

  /** Follows the files. `onRefused` hears of a change that cannot be served, and the tools stay as they were. */
  serve(
    options: ServeOptions,
    input: Readable,
    output: Writable,
    onRefused: (error: unknown) => void,
  ): Promise<Serving> {
    const { workspace } = this
    return guarded(workspace, usesOf(options), async () => {
      const { serveMcp } = await import('../export/mcp-server')
      const { reload, drain, close } = serveMcp(workspace, options, input, output)
      const stopWatching = await workspace.watch(
        () => void guarded(workspace, usesOf(options), reload).catch(onRefused),
      )
      return { drain, close: () => close().then(stopWatching) }
    })
  }

  /** Converts between a schema and Zod's source for it. */
  zod(): Promise<typeof import('../export/zod/convert')> {
    return import('../export/zod/convert')
  }
}
