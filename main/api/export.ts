import type { exportApi } from '#shared/api/export'
import type { Handlers } from './session'

export const exportHandlers: Handlers<typeof exportApi> = {}
