import { z } from 'zod'
import type { Finding } from '../lint/finding'
import { returns } from './procedure'

export const lintApi = {
  /** The findings on the saved project that the window cannot reach by itself, those turned off included. */
  'lint.engineFindings': returns<Finding[]>()(z.object({})),
  /** An estimate for each saved tool, by ID. */
  'lint.tokens': returns<Record<string, number>>()(z.object({})),
}
