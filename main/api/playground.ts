import type { playgroundApi } from '#shared/api/playground'
import type { Handlers } from './session'

export const playgroundHandlers: Handlers<typeof playgroundApi> = {}
