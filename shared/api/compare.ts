import { z } from 'zod'
import type { Comparison } from '../compare/comparison'
import type { CompareReport } from '../compare/report'
import { compareRequestSchema } from '../compare/request'
import type { Project } from '../format/project'
import type { RunRecord } from '../runs/record'
import { returns } from './procedure'

export interface CompareResult {
  record: RunRecord
  /** Null where the run is under way, or died. */
  report: CompareReport | null
  /** The definitions that were compared. */
  project: Project
}

export interface PastComparison {
  runId: number
  /** Empty where the run measured something other than what is there now. */
  comparisons: Comparison[]
  changed?: 'variant' | 'base'
}

export const compareApi = {
  /** Answers when the comparison has ended. Meanwhile it sends `job` events. */
  'compare.start': returns<RunRecord>()(compareRequestSchema),
  'compare.result': returns<CompareResult>()(z.object({ runId: z.int() })),
  /** What each case asked, as it stood in that run. */
  'compare.requests': returns<Record<string, string>>()(z.object({ runId: z.int() })),
  /** Why a comparison would refuse this variant, or null. */
  'compare.checkVariant': returns<string | null>()(z.object({ variant: z.string() })),
  /** The past comparisons of this variant's wording or name, the newest first. */
  'compare.ofVariant': returns<PastComparison[]>()(z.object({ variant: z.string() })),
}
