import type { importApi } from '#shared/api/import'
import { runsCode } from '#shared/import/source'
import type { Handlers } from './session'

export const importHandlers: Handlers<typeof importApi> = {
  async 'import.read'({ source, options }, session) {
    const { readSource } = await import('../import/read')
    if (!runsCode(source)) return readSource(session.workspace, source, options)
    return session.runJob('Listing tools', ({ signal }) => readSource(session.workspace, source, options, signal))
  },
}
