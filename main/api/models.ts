import type { modelsApi } from '#shared/api/models'
import type { Handlers } from './session'

export const modelsHandlers: Handlers<typeof modelsApi> = {}
