import type { playgroundApi } from '#shared/api/playground'
import type { Handlers } from './session'

export const playgroundHandlers: Handlers<typeof playgroundApi> = {
  'playground.send': ({ model, messages }, session) =>
    session.runJob('Chatting', async ({ signal }) => {
      const { chat } = await import('../runs/playground')
      return chat(session.workspace, {
        model,
        messages,
        signal,
        onProgress: (transcript) => session.emit({ type: 'chat', transcript }),
      })
    }),
  'tool.asSent': async ({ id, model }, { workspace }) =>
    (await import('../runs/as-sent')).toolAsSent(workspace, id, model),
}
