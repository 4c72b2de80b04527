import type { coachApi } from '#shared/api/coach'
import type { Handlers } from './session'

export const coachHandlers: Handlers<typeof coachApi> = {}
