import type { appApi } from '#shared/api/app'
import { listExamples } from '../project/create'
import { projectsDir } from '../system/paths'
import { readPreferences, updatePreferences } from '../system/preferences'
import type { Handlers } from './session'

export const appHandlers: Handlers<typeof appApi> = {
  'app.state'(_, { desktop, openProject, launchError, job }) {
    const { theme, recent } = readPreferences()
    const host = desktop ? 'desktop' : 'browser'
    return {
      host,
      theme,
      recent,
      examples: listExamples(),
      projectsDir: projectsDir(),
      open: openProject,
      launchError,
      job,
    }
  },
  'app.setTheme'({ theme }, { desktop }) {
    updatePreferences(() => ({ theme }))
    desktop?.setTheme(theme)
  },
  'app.forget': ({ dir }) =>
    updatePreferences(({ recent }) => ({ recent: recent.filter((entry) => entry.dir !== dir) })),
  'app.choosePath': (request, { desktop }) => desktop?.choosePath(request) ?? null,
  'app.setMenu': ({ items }, { desktop }) => desktop?.setMenu(items),
  'app.close': (_, { desktop }) => desktop?.close(),
  'job.stop': (_, session) => session.stopJob(),
}
