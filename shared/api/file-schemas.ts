import { z } from 'zod'
import { mapValues, type JsonObject } from '../json'
import { RULE_IDS } from '../lint/rules'
import { caseSchema } from '../format/case'
import { settingsSchema } from '../format/settings'
import { httpSchema, toolSchema } from '../format/tool'
import { jsonObject, lintOptions } from '../format/values'
import { variantSchema } from '../format/variant'

const FILES = {
  callsheet: ['Callsheet settings (callsheet.yaml)', settingsSchema],
  tool: ['Callsheet tool (tools/*.yaml)', toolSchema],
  cases: ['Callsheet suite (cases/*.yaml)', z.array(caseSchema)],
  variant: ['Callsheet variant (variants/*.yaml)', variantSchema],
} as const

/** JSON Schemas of the project files, for other editors. Rules that span several keys are left to the lint. */
export function fileSchemas(): Record<string, JsonObject> {
  return mapValues<readonly [string, z.ZodType], JsonObject>(FILES, ([title, schema]) => ({
    title,
    ...(z.toJSONSchema(schema, {
      // The draft that editors know best.
      target: 'draft-7',
      io: 'input',
      unrepresentable: 'any',
      override({ zodSchema, jsonSchema }) {
        if (zodSchema === jsonObject) jsonSchema.type = 'object'
        if (zodSchema === lintOptions.shape.off.unwrap()) jsonSchema.items = { enum: RULE_IDS }
        // A JSON Schema pattern has no flags, and this one ignores case.
        if (zodSchema === httpSchema.shape.method.unwrap()) {
          const methods = jsonSchema.pattern!.match(/[A-Z]+/g)!
          jsonSchema.enum = [...methods, ...methods.map((method) => method.toLowerCase())]
          delete jsonSchema.pattern
        }
      },
    }) as JsonObject),
  }))
}
