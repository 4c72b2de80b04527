import type { modelsApi } from '#shared/api/models'
import { offerFromEnvironment } from '../models/offer'
import type { Handlers } from './session'

// LangChain, undici and the MCP client load on first use, not before the window shows.
export const modelsHandlers: Handlers<typeof modelsApi> = {
  'models.list': async ({ model }, { workspace }) =>
    (await import('../models/catalogue')).listModels(workspace, { ...model, model: '' }),
  'models.test': ({ model }, session) =>
    session.runJob('Testing the connection', async ({ signal }) =>
      (await import('../runs/connection-test')).testConnection(session.workspace, model, signal),
    ),
  'models.offer': (_, { workspace }) => offerFromEnvironment(workspace),
  'secrets.state': ({ names }, { workspace, keys }) => ({
    sources: Object.fromEntries(names.map((name) => [name, workspace.secrets.find(name)?.source ?? null])),
    isPersistent: keys.isPersistent,
  }),
  'secrets.set': ({ name, value }, { workspace, keys }) => keys.set(workspace.dir, name, value ?? undefined),
  'mcp.tools': async ({ server }, { workspace }) =>
    (await import('../tools/mcp-client')).definitionsOfServer(workspace, server),
}
