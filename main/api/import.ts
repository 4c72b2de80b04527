import type { importApi } from '#shared/api/import'
import type { Handlers } from './session'

export const importHandlers: Handlers<typeof importApi> = {}
