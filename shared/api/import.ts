import { z } from 'zod'
import type { Found } from '../import/found'
import { readOptionsSchema, sourceSchema } from '../import/source'
import { returns } from './procedure'

export const importApi = {
  /** Changes nothing: the window plans the edits, and saves them as one step. */
  'import.read': returns<Found>()(z.object({ source: sourceSchema, options: readOptionsSchema })),
}
