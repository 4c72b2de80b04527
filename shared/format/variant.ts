import { z } from 'zod'
import { fixtureSchema } from './tool'
import { jsonObject, textMap } from './values'

export const BASE_VARIANT = 'base'

const overlaySchema = z
  .strictObject({
    name: z.string().optional(),
    description: z.string().optional(),
    fixtures: z.array(fixtureSchema).optional(),
    parameters: jsonObject.optional(),
    replaceParameters: jsonObject.optional(),
    renameArgs: textMap.optional(),
  })
  .refine(
    (overlay) => !(overlay.parameters && overlay.replaceParameters),
    'cannot have both `parameters` and `replaceParameters`',
  )

export const variantSchema = z.strictObject({
  system: z.string().optional(),
  /** By the names of MCP servers. */
  instructions: textMap.optional(),
  routing: z.literal('category').optional(),
  tools: z.record(z.string(), overlaySchema).optional(),
})

/** `absentTools` are not offered. No file has it: it is set in the variants that stand for a git ref and the working tree. */
export type Variant = z.infer<typeof variantSchema> & { absentTools?: string[] }
export type Overlay = z.infer<typeof overlaySchema>
