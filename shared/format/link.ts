import { z } from 'zod'
import type { Json, Path } from '../json'
import { memoize } from '../maps'
import { toolSchema } from './tool'

/** How a link names a server of the project's `mcpServers`. */
export const SERVER_PREFIX = 'mcp:'

/** `file` is a path from the project's folder, or `mcp:NAME`. `shipped` is the tool as that source gives it. */
const sourceToolSchema = z.strictObject({ file: z.string(), shipped: toolSchema })

/** One source of the user's, and what it said at the last sync. That is the base of the three-way merge. */
export const linkSchema = z.strictObject({
  /** A file, folder, glob or `FILE#factory`, from the project's folder, or `mcp:NAME`. */
  from: z.string().min(1, 'must name a file, a folder or a server'),
  baseUrl: z.string().optional(),
  /** An MCP server's. */
  instructions: z.string().optional(),
  /** The names of the source's tools that the project does without. */
  leftOut: z.array(z.string()).optional(),
  /** By their IDs in the project. */
  tools: z.record(z.string(), sourceToolSchema).optional(),
})

export type Link = z.infer<typeof linkSchema>
export type SourceTool = z.infer<typeof sourceToolSchema>
export type Links = Record<string, Link>

export interface LinkedTool extends SourceTool {
  linkId: string
  link: Link
}

/** A field that the source has changed. `path` starts at the tool, and a side that lacks the field is undefined. */
export interface FieldChange {
  /** Its ID, or `mcp:NAME` for a server's instructions. */
  tool: string
  path: Path
  base?: Json
  source?: Json
  here?: Json
}

export interface SourceFailure {
  linkId: string
  /** The file that could not be read, or the link's `from`. */
  file: string
  message: string
  /** `absent` is a document that this machine does not have and a clone would not bring, so runs go on without it. */
  kind: 'broken' | 'untrusted' | 'absent'
}

/** How the sources differ from what the links record. */
export interface SourceChanges {
  /** Changed in the source only, and so merged. */
  merged: FieldChange[]
  /** Changed on both sides, in different ways. */
  conflicts: FieldChange[]
  added: (SourceTool & { linkId: string })[]
  /** The IDs of tools that their source no longer has. */
  removed: string[]
  failures: SourceFailure[]
  /** Tools with no link, whose `code` is a tool in the user's source. */
  offers: (SourceTool & { tool: string })[]
}

export const NO_CHANGES: SourceChanges = { merged: [], conflicts: [], added: [], removed: [], failures: [], offers: [] }
const NO_LINKS: Links = {}

const byToolId = memoize(
  (links: Links) =>
    new Map(
      Object.entries(links).flatMap(([linkId, link]) =>
        Object.entries(link.tools ?? {}).map(([id, entry]): [string, LinkedTool] => [id, { ...entry, linkId, link }]),
      ),
    ),
)

/** By tool ID. It may hold a tool whose file was deleted by hand. */
export function linkedTools({ links = NO_LINKS }: { links?: Links }): ReadonlyMap<string, LinkedTool> {
  return byToolId(links)
}

export function linkOf(project: { links?: Links }, toolId: string): LinkedTool | undefined {
  return linkedTools(project).get(toolId)
}

export function serverOf(from: string): string | undefined {
  return from.startsWith(SERVER_PREFIX) ? from.slice(SERVER_PREFIX.length) : undefined
}
