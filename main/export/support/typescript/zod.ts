import { z } from 'zod'
import type { JsonObject } from '#shared/json'
import { fromJson, toJson } from '#shared/json-text'

type JsonSchema = z.core.JSONSchema.BaseSchema

/**
 * The JSON Schema of exactly what a Zod schema says. Given Zod itself, LangChain would add `$schema`, close every
 * object and require the fields that have defaults. It validates calls against this JSON Schema instead, so a
 * `.refine()` or `.transform()` belongs in the handler.
 */
export function toParameters(schema: z.ZodType): JsonObject {
  const { $schema, ...parameters } = z.toJSONSchema(schema, {
    io: 'input',
    override({ zodSchema, jsonSchema }) {
      const { type } = zodSchema._zod.def
      if (type === 'number') dropSafeRange(jsonSchema, z.globalRegistry.get(zodSchema))
      if (type === 'nullable') addNullToType(jsonSchema)
      // A second key, which is never written, keeps Zod from folding `anyOf` into a list of types.
      if (type === 'union') for (const branch of jsonSchema.anyOf ?? []) branch.title ??= undefined
    },
  })
  // As text and back, so that no key is left that holds `undefined`.
  return fromJson(toJson(schema.meta()?.$schema ? { $schema, ...parameters } : parameters)) as JsonObject
}

/** `z.int()` brings bounds that nobody wrote. */
function dropSafeRange(json: JsonSchema, meta: z.GlobalMeta = {}): void {
  if (json.minimum === Number.MIN_SAFE_INTEGER && !meta.minimum) delete json.minimum
  if (json.maximum === Number.MAX_SAFE_INTEGER && !meta.maximum) delete json.maximum
}

function addNullToType(json: JsonSchema): void {
  const [inner] = json.anyOf ?? []
  if (typeof inner?.type !== 'string' || inner.enum || 'const' in inner) return
  delete json.anyOf
  Object.assign(json, { ...inner, type: [inner.type, 'null'], ...json })
}
