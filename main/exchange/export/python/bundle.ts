import { UserError } from '#shared/errors'
import type { Bundle, Selection } from '../types'

export function pythonBundle(_selection: Selection): Bundle {
  throw new UserError('The Python export is not built yet.')
}
