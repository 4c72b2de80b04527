import type { Project } from '#shared/format/project'
import type { Secrets } from '../system/secrets'

/** What tools and models need of an open project. */
export interface ProjectContext {
  readonly dir: string
  readonly project: Project
  readonly secrets: Secrets
  /** `action` completes the sentence "Trust this folder to …". */
  requireTrust(action: string): void
}
