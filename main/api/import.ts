import type { importApi } from '#shared/api/import'
import { MODULE_FILE } from '#shared/import/source'
import type { Handlers } from './session'

export const importHandlers: Handlers<typeof importApi> = {
  async 'import.read'({ source, options }, session) {
    const { readSource } = await import('../exchange/import/read')
    const runsCode = source.kind === 'mcp' || (source.kind === 'file' && MODULE_FILE.test(source.path))
    if (!runsCode) return readSource(session.workspace, source, options)
    return session.runJob('Listing tools', ({ signal }) => readSource(session.workspace, source, options, signal))
  },
}
