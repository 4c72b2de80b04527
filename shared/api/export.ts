import { z } from 'zod'
import { jsonObject } from '../format/values'
import type { Json, JsonObject, Path } from '../json'
import { EXPORT_FORMATS } from './export-formats'
import { returns } from './procedure'

const exportOptionsSchema = z.object({
  format: z.enum(EXPORT_FORMATS),
  variant: z.string().optional(),
  /** By ID. Left out, all of them. */
  tools: z.array(z.string()).optional(),
  /** The agent's. Left out, the project's default. */
  model: z.string().optional(),
  plainZod: z.boolean().optional(),
  agent: z.boolean().optional(),
  tests: z.boolean().optional(),
  strict: z.boolean().optional(),
})
export type ExportOptions = z.infer<typeof exportOptionsSchema>

/** One place where an exported definition differs from the tested one. A side is undefined where it has no such key. */
export interface SchemaChange {
  path: Path
  tested?: Json
  exported?: Json
}

/** How one tool came out. */
export interface ToolReport {
  id: string
  file: string
  schema: 'zod' | 'pydantic' | 'json-schema'
  /** Why it is not Zod or Pydantic, in a format that prefers them. */
  reason?: string
  changes: SchemaChange[]
  notes: string[]
}

export interface ExportSummary {
  tools: ToolReport[]
  /** What the exported code imports. */
  packages: string[]
  notes: string[]
}

export interface ExportPreview extends ExportSummary {
  paths: string[]
  shown: { path: string; text: string }
}

/**
 * A file in the folder, beside what the project gives now. `outdated` and `obsolete` files are as export left them,
 * `edited` ones are not, and export never wrote a `foreign` one.
 */
export type FileState = 'current' | 'missing' | 'outdated' | 'obsolete' | 'edited' | 'foreign'

export interface FolderReport {
  dir: string
  files: { path: string; state: FileState }[]
}

export interface SaveReport extends FolderReport {
  /** False where a file is in the way. Nothing was written then. */
  isSaved: boolean
}

export function isInTheWay({ state }: { state: FileState }): boolean {
  return state === 'edited' || state === 'foreign'
}

export const FILE_STATES: Record<FileState, string> = {
  current: 'is up to date',
  missing: 'is missing',
  outdated: 'is out of date',
  obsolete: 'is no longer exported',
  edited: 'was edited since the export',
  foreign: 'was not written by Callsheet',
}

const serveOptionsSchema = exportOptionsSchema.pick({ variant: true, tools: true })
export type ServeOptions = z.infer<typeof serveOptionsSchema>

/** How an MCP client starts a server, in the shape that clients' settings take. */
export interface ServerLaunch {
  command: string
  args: string[]
  env?: Record<string, string>
}

const targetSchema = z.object({ options: exportOptionsSchema, out: z.string().min(1) })

export const exportApi = {
  /** Shows the file at `path` if there is one, or else the module of `tool`, as it would be written into `out`. */
  'export.preview': returns<ExportPreview>()(
    z.object({
      options: exportOptionsSchema,
      path: z.string().optional(),
      tool: z.string().optional(),
      out: z.string().optional(),
    }),
  ),
  /** A relative `out` starts at the project's folder. */
  'export.check': returns<FolderReport>()(targetSchema),
  'export.save': returns<SaveReport>()(targetSchema.extend({ force: z.boolean().optional() })),
  /** How to start `callsheet mcp` of this very installation on the open project. */
  'export.serverLaunch': returns<ServerLaunch>()(serveOptionsSchema),
  'export.writeZod': returns<{ source: string } | { reason: string }>()(z.object({ parameters: jsonObject })),
  'export.readZod': returns<{ parameters: JsonObject; notes: string[] }>()(
    z.object({ source: z.string(), current: jsonObject }),
  ),
}

/** All that a user must read of one tool, beside its changes. */
export function remarksOn({ reason, notes }: ToolReport): string[] {
  return reason ? [`Written as JSON Schema. ${reason}`, ...notes] : notes
}
