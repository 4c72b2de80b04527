import type { lintApi } from '#shared/api/lint'
import type { Handlers } from './session'

export const lintHandlers: Handlers<typeof lintApi> = {}
