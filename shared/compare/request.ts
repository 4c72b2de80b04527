import { z } from 'zod'
import { runRequestSchema } from '../runs/options'

export const DEFAULT_SEED = 1

/** `variants` are those to hold against `base`, or with `against`, to hold against that git ref beside the working tree. */
export const compareRequestSchema = runRequestSchema.extend({
  against: z.string().optional(),
  stopEarly: z.boolean().optional(),
  seed: z.int().optional(),
})

export type CompareRequest = z.infer<typeof compareRequestSchema>
