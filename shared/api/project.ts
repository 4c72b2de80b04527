import { z } from 'zod'
import type { Problem } from '../errors'
import { editSchema } from '../format/edits'
import type { Project } from '../format/project'
import type { Job } from './app'
import { returns } from './procedure'

/** One piece of work that is in none of the project's files. `base` is the version that it was made from. */
export const keptSchema = z.object({ name: z.string(), value: z.unknown().optional(), base: z.unknown().optional() })
export type Kept = z.infer<typeof keptSchema>

export interface OpenProject {
  dir: string
  project: Project
  isTrusted: boolean
  job: Job | null
  kept: Kept[]
}

interface SaveResult {
  /** Files in which someone else changed an edited item. Where there are any, nothing was written. */
  clashes: string[]
  problems: Problem[]
}

export const projectApi = {
  'project.open': returns<OpenProject>()(z.object({ dir: z.string() })),
  'project.create': returns<OpenProject>()(z.object({ dir: z.string(), name: z.string() })),
  /** Opens the user's own copy of an example, made on first use. */
  'project.openExample': returns<OpenProject>()(z.object({ id: z.string() })),
  'project.close': returns<void>()(z.object({})),
  'project.read': returns<Project>()(z.object({})),
  'project.readFile': returns<string | null>()(z.object({ file: z.string() })),
  'project.save': returns<SaveResult>()(z.object({ edits: z.array(editSchema), overwrite: z.boolean().optional() })),
  /** Writes the entries in their order. One with no value is removed. */
  'project.keep': returns<void>()(z.object({ entries: z.array(keptSchema) })),
  'project.trust': returns<void>()(z.object({ isTrusted: z.boolean() })),
}
