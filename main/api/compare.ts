import type { compareApi } from '#shared/api/compare'
import type { Handlers } from './session'

export const compareHandlers: Handlers<typeof compareApi> = {}
