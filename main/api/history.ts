import type { historyApi } from '#shared/api/history'
import type { Handlers } from './session'

export const historyHandlers: Handlers<typeof historyApi> = {}
