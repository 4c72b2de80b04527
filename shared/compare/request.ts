import { z } from 'zod'
import { runRequestSchema } from '../runs/options'

export const DEFAULT_SEED = 1

/** `variants` are those to hold against `base`. */
export const compareRequestSchema = runRequestSchema.extend({
  stopEarly: z.boolean().optional(),
  seed: z.int().optional(),
})

export type CompareRequest = z.infer<typeof compareRequestSchema>
