import { z } from 'zod'
import { variantSchema } from '../format/variant'
import type { Path } from '../json'
import { returns } from './procedure'

export const applyRequestSchema = z.object({
  /** Its wording goes on top of the edits made here. A name, or a variant as it stood when it was measured. */
  variant: z.union([z.string(), variantSchema]).optional(),
  tools: z.array(z.string()).optional(),
})

export type ApplyRequest = z.infer<typeof applyRequestSchema>

export interface AppliedField {
  /** Its ID. Undefined for what belongs to no tool, such as the system prompt. */
  tool?: string
  path: Path
  /** What the source has, and what it should have. */
  before: string
  after: string
  /** From the plan's `root`. */
  file?: string
  line?: number
}

/** A change that the user has to make. */
export interface LeftField extends AppliedField {
  reason: 'computed' | 'shared' | 'not-wording' | 'not-kept' | 'no-place' | 'not-yours' | 'no-source'
  message: string
}

export interface FileDiff {
  file: string
  hunks: { oldStart: number; newStart: number; lines: string[] }[]
}

export interface ApplyPlan {
  id: string
  /** The repository, where `git apply` takes the patch. */
  root: string
  written: AppliedField[]
  left: LeftField[]
  diffs: FileDiff[]
  patch: string
}

/** An apply that can be undone. */
export interface Applied {
  at: string
  files: string[]
  descriptions: number
}

export const applyApi = {
  /** Writes nothing: the changes are tried in a temporary copy. */
  'apply.plan': returns<ApplyPlan>()(applyRequestSchema),
  /** Writes the last plan, and puts every file back unless the source then reads as intended. */
  'apply.write': returns<Applied>()(z.object({ id: z.string() })),
  'apply.last': returns<Applied | null>()(z.object({})),
  /** With `at`, only where the last apply is still that one. */
  'apply.undo': returns<Applied>()(z.object({ at: z.string().optional() })),
}
