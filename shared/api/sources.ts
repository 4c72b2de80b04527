import { z } from 'zod'
import type { FieldChange, SourceChanges } from '../format/link'
import type { BadItem } from '../import/found'
import type { ToolFile } from '../sources/tool-files'
import { returns } from './procedure'
import type { OpenProject } from './project'

/** `true` stands for all that a choice can apply to. */
const some = z.union([z.literal(true), z.array(z.string())]).optional()

export const syncRequestSchema = z.object({
  /** Only reports, and saves nothing. */
  check: z.boolean().optional(),
  /** Runs even the files that have not changed. */
  force: z.boolean().optional(),
  /** The side that wins each conflict, in `tools` or everywhere. */
  keep: z.enum(['here', 'source']).optional(),
  tools: z.array(z.string()).optional(),
  /** New tools of the source, by name. */
  add: some,
  leaveOut: some,
  /** From the ID of a tool that seems removed to its new name in the source. */
  renamed: z.record(z.string(), z.string()).optional(),
  delete: z.array(z.string()).optional(),
  unlink: z.array(z.string()).optional(),
  link: some,
})

export type SyncRequest = z.infer<typeof syncRequestSchema>

/** What a sync merged, and what it left for the user. */
export interface SyncReport extends SourceChanges {
  /** How many tools are linked. */
  linked: number
  /** Edited here, and not in the source yet. */
  edited: FieldChange[]
  /** The tools whose IDs followed their new names. */
  newIds: Record<string, string>
  isInStep: boolean
}

export interface Repository {
  dir: string
  files: ToolFile[]
  /** Where its project is, or would go. */
  projectDir: string
  hasProject: boolean
}

export const sourcesApi = {
  'sources.sync': returns<SyncReport>()(syncRequestSchema),
  /** Looks for changed files that no watcher saw. Any change comes as a `project` event. */
  'sources.refresh': returns<void>()(z.object({})),
}

/** These need no open project. */
export const repositoryApi = {
  /** The folders that a path which is being typed could go on to, for a browser, which has no dialog for them. */
  'repository.folders': returns<string[]>()(z.object({ typed: z.string() })),
  /** Runs nothing. */
  'repository.scan': returns<Repository>()(z.object({ dir: z.string() })),
  /** Trusts the project, makes it where there is none, and links these files of the repository. */
  'repository.link': returns<{ open: OpenProject; tools: string[]; bad: BadItem[] }>()(
    z.object({ dir: z.string(), files: z.array(z.string()), projectDir: z.string(), python: z.string().optional() }),
  ),
}
