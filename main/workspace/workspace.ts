import { TRUST_REQUEST, UserError } from '#shared/errors'
import type { Edit } from '#shared/format/edits'
import type { Project } from '#shared/format/project'
import { History } from '../history/history'
import { ProjectFolder } from '../project/folder'
import { ProjectWriter } from '../project/writer'
import { Bodies } from '../tools/bodies'
import { Secrets } from './secrets'

interface WorkspaceOptions {
  /** On the command line, running a project is the consent. */
  isTrusted: boolean
  storedKey?: (name: string) => string | undefined
}

/** An open project and all that runs for it. The window, the browser and the command line each work through one. */
export class Workspace {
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

  /** `action` completes the sentence "Trust this folder to …". */
  requireTrust(action: string): void {
    if (!this.isTrusted) throw new UserError(`${TRUST_REQUEST} ${action}.`)
  }

  /** For callers with nobody to ask about a clash. */
  save(edits: Edit[]): void {
    const [clash] = this.writer.save(edits)
    if (clash) throw new UserError(`${clash} changed meanwhile. Nothing was saved.`)
  }

  async close(): Promise<void> {
    await this.bodies.close()
    this.history.close()
  }
}
