import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import type { OpenProject, projectApi } from '#shared/api/project'
import { UserError } from '#shared/errors'
import { fileOf, type Edit } from '#shared/format/edits'
import { toFileId } from '#shared/format/ids'
import { SETTINGS_FILE } from '#shared/format/settings-file'
import { createProject } from '../project/create'
import { readText } from '../system/files'
import { isEditableFile } from '../project/writer'
import { projectsDir } from '../system/paths'
import { updatePreferences } from '../system/preferences'
import type { Handlers, Session } from './session'

async function openTrusted(session: Session, dir: string): Promise<OpenProject> {
  await session.open(dir)
  session.setTrust(true)
  return session.openProject!
}

/** True where saving brings in something that the window does not hold yet. */
function revealsMore(edit: Edit): boolean {
  return edit.kind === 'source'
    ? edit.file.endsWith('.yaml')
    : edit.kind === 'tool' && edit.before?.code !== edit.after?.code
}

export const projectHandlers: Handlers<typeof projectApi> = {
  'project.open': ({ dir }, session) => session.open(dir),
  'project.create'({ dir, name }, session) {
    // A folder that already holds tools may be someone else's, and is not trusted unasked.
    const isFresh = !existsSync(join(dir, 'tools'))
    createProject(dir, { name })
    return isFresh ? openTrusted(session, dir) : session.open(dir)
  },
  'project.openExample'({ id }, session) {
    const dir = join(projectsDir(), toFileId(id))
    return existsSync(join(dir, SETTINGS_FILE))
      ? session.open(dir)
      : openTrusted(session, createProject(dir, { example: id }))
  },
  async 'project.close'(_, session) {
    await session.close()
    updatePreferences(() => ({ lastOpen: null }))
  },
  'project.read'(_, { workspace, board }) {
    if (workspace.folder.refresh()) board.review()
    return workspace.project
  },
  'project.readFile'({ file }, { workspace }) {
    if (!isEditableFile(workspace.folder, file)) throw new UserError(`${file} is not a file of this project.`)
    return readText(resolve(workspace.dir, file), file) ?? null
  },
  'project.save'({ edits, overwrite }, session) {
    const { workspace, board } = session
    const changedOutside = workspace.folder.refresh([SETTINGS_FILE, ...edits.map(fileOf)])
    const clashes = workspace.writer.save(edits, overwrite)
    if (changedOutside || edits.some(revealsMore)) session.announceProject()
    else board.review()
    return { clashes, problems: workspace.project.problems }
  },
  'project.trust': ({ isTrusted }, session) => session.setTrust(isTrusted),
}
