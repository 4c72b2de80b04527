import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { appApi } from '#shared/api/app'
import type { downloadsApi } from '#shared/api/downloads'
import type { OpenProject, projectApi } from '#shared/api/project'
import type { repositoryApi } from '#shared/api/sources'
import type { Edit } from '#shared/format/edits'
import { toFileId } from '#shared/format/ids'
import { SETTINGS_FILE } from '#shared/format/settings-file'
import { YAML_FILE } from '#shared/format/suite-files'
import { createProject, listExamples } from '../engine/new-project'
import { foldersAfter, linkRepository, scanRepository } from '../engine/repository'
import { projectsDir } from '../system/paths'
import { readPreferences, updatePreferences } from '../system/preferences'
import type { Caller, Handlers } from './caller'

export type AppProcedures = typeof appApi & typeof downloadsApi & typeof projectApi & typeof repositoryApi

async function open({ app, tab }: Caller, dir: string, isOwn = false): Promise<OpenProject> {
  await app.show(tab, dir)
  if (isOwn) app.setTrust(tab.shown!, true)
  return tab.shown!.state
}

/** True where saving brings in something that the window does not hold yet. */
function revealsMore(edit: Edit): boolean {
  return edit.kind === 'source'
    ? YAML_FILE.test(edit.file)
    : edit.kind === 'tool' && edit.before?.code !== edit.after?.code
}

/** The app's own settings, and which project a tab shows. */
export const appHandlers: Handlers<AppProcedures> = {
  async 'app.state'({ reloading }, { app, tab }) {
    const dir = reloading === undefined ? app.startDir : reloading
    tab.shown = dir === null ? undefined : await app.session(dir).catch(() => undefined)
    const { theme, recent } = readPreferences()
    return {
      host: app.desktop ? 'desktop' : 'browser',
      theme,
      recent,
      examples: listExamples(),
      projectsDir: projectsDir(),
      open: tab.shown?.state ?? null,
      launchError: app.launchError,
    }
  },
  'app.setTheme'({ theme }, { app }) {
    updatePreferences(() => ({ theme }))
    app.desktop?.setTheme(theme)
  },
  'app.forget': ({ dir }) =>
    updatePreferences(({ recent }) => ({ recent: recent.filter((entry) => entry.dir !== dir) })),
  'app.choosePath': (request, { app }) => app.desktop?.choosePath(request) ?? null,
  'app.setMenu': ({ items }, { app }) => app.desktop?.setMenu(items),
  'app.close': (_, { app }) => app.desktop?.close(),
  'job.stop': (_, { session }) => session.stopJob(),

  'downloads.list': (_, { app }) => app.downloads.list(),
  'downloads.start': ({ model }, { app }) => app.downloads.start(model),
  'downloads.pause': ({ model }, { app }) => app.downloads.pause(model),
  'downloads.remove': ({ model }, { app }) => app.downloads.remove(model),

  'project.open': ({ dir }, caller) => open(caller, dir),
  'project.create'({ dir, name }, caller) {
    // A folder that already holds tools may be someone else's, and is not trusted unasked.
    const isFresh = !existsSync(join(dir, 'tools'))
    return open(caller, createProject(dir, { name }), isFresh)
  },
  'project.openExample'({ id }, caller) {
    const dir = join(projectsDir(), toFileId(id))
    return existsSync(join(dir, SETTINGS_FILE))
      ? open(caller, dir)
      : open(caller, createProject(dir, { example: id }), true)
  },
  'project.close': (_, { app, tab }) => app.show(tab, null),
  'project.read'(_, { engine }) {
    engine.refresh()
    return engine.project
  },
  'project.readFile': ({ file }, { engine }) => engine.readFile(file),
  'project.save'({ edits, overwrite }, { engine, session, tab }) {
    const clashes = engine.saveEdits(edits, overwrite)
    session.emit({ type: 'project', project: engine.project }, edits.some(revealsMore) ? undefined : tab)
    session.watch.results.review()
    return { clashes, problems: engine.project.problems }
  },
  'project.keep'({ entries }, { engine, session, tab }) {
    for (const entry of entries) {
      engine.keepWork(entry)
      session.emit({ type: 'kept', entry }, tab)
    }
  },
  'project.trust': ({ isTrusted }, { app, session }) => app.setTrust(session, isTrusted),

  'repository.folders': ({ typed }) => foldersAfter(typed),
  'repository.scan': ({ dir }) => scanRepository(dir),
  async 'repository.link'(request, caller) {
    const { projectDir, ...outcome } = await linkRepository(request)
    ;(await caller.app.session(projectDir)).engine.refresh()
    return { ...outcome, open: await open(caller, projectDir, true) }
  },
}
