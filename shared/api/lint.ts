import { z } from 'zod'
import type { Edit } from '../format/edits'
import type { EngineFindings } from '../lint/report'
import { returns } from './procedure'

export const lintApi = {
  /** The findings on the saved project that the window cannot reach by itself, those turned off included. */
  'lint.engineFindings': returns<EngineFindings>()(z.object({})),
  /** The edits that would apply every quick fix. Nothing is saved. */
  'lint.allFixes': returns<{ edits: Edit[]; fixed: number }>()(z.object({})),
}
