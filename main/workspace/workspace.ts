import { UserError } from '#shared/errors'
import type { Edit } from '#shared/format/edits'
import type { Project } from '#shared/format/project'
import { History } from '../history/history'
import type { ProjectContext } from '../project/context'
import { ProjectFolder } from '../project/folder'
import { ProjectWriter } from '../project/writer'
import { Bodies } from '../tools/bodies'
import { Secrets } from '../system/secrets'

export interface WorkspaceOptions {
  /** On the command line, running a project is the consent. */
  isTrusted: boolean
  storedKey?: (name: string) => string | undefined
}

/** An open project and all that runs for it. Hosts reach it only through the engine. */
export class Workspace implements ProjectContext {
  readonly folder: ProjectFolder
  readonly writer: ProjectWriter
  readonly secrets: Secrets
  readonly bodies: Bodies
  readonly history: History
  isTrusted: boolean
  #onChange: (() => void) | undefined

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

  /** Reads these files again, or all of them. */
  refresh(paths?: string[]): void {
    if (this.folder.refresh(paths)) this.#onChange?.()
  }

  /** Tells of each change to the project, but for those saved through `writer`. Returns the way to stop. */
  async watch(onChange: () => void): Promise<() => Promise<void>> {
    this.#onChange = onChange
    return (await import('../project/watch')).watchProject(this.folder, onChange)
  }

  /** For callers with nobody to ask about a clash. */
  save(edits: Edit[]): void {
    const files = this.writer.save(edits)
    if (files.length > 0)
      throw new UserError(`${files[0]} changed meanwhile. Nothing was saved.`, {
        code: 'changed-meanwhile',
        data: { files },
      })
    this.#onChange?.()
  }

  async close(): Promise<void> {
    await this.bodies.close()
    this.history.close()
  }
}
