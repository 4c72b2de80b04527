import { UserError } from '#shared/errors'
import type { Edit } from '#shared/format/edits'
import type { Project } from '#shared/format/project'
import { History } from '../history/history'
import type { ProjectContext } from '../project/context'
import { ProjectFolder } from '../project/folder'
import { ProjectWriter } from '../project/writer'
import { Bodies } from '../tools/bodies'
import { Secrets } from '../system/secrets'

interface WorkspaceOptions {
  /** On the command line, running a project is the consent. */
  isTrusted: boolean
  storedKey?: (name: string) => string | undefined
}

/** An open project and all that runs for it. The window, the browser and the command line each work through one. */
export class Workspace implements ProjectContext {
  readonly folder: ProjectFolder
  readonly writer: ProjectWriter
  readonly secrets: Secrets
  readonly bodies: Bodies
  readonly history: History
  isTrusted: boolean

  constructor(dir: string, options: WorkspaceOptions) {
    this.folder = new ProjectFolder(dir)
    this.writer = new ProjectWriter(this.folder)
    this.secrets = new Secrets(this.dir, options.storedKey)
    this.bodies = new Bodies(this)
    this.history = new History(this.dir)
    this.isTrusted = options.isTrusted
  }

  get dir(): string {
    return this.folder.dir
  }

  get project(): Project {
    return this.folder.project
  }

  requireTrust(action: string): void {
    if (!this.isTrusted) throw new UserError(`Trust this folder to ${action}.`, { code: 'needs-trust' })
  }

  /** For callers with nobody to ask about a clash. */
  save(edits: Edit[]): void {
    const files = this.writer.save(edits)
    if (files.length > 0)
      throw new UserError(`${files[0]} changed meanwhile. Nothing was saved.`, {
        code: 'changed-meanwhile',
        data: { files },
      })
  }

  async close(): Promise<void> {
    await this.bodies.close()
    this.history.close()
  }
}
