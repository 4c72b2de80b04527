import { z } from 'zod'
import { isObject, type Json, type JsonObject } from '../json'
import { matcherProblems } from '../matchers/matcher-syntax'

// These pass users' data through untouched: zod's own record type would drop a key named `__proto__`.
export const json = z.custom<Json>((value) => value !== undefined, 'is required')
export const jsonObject = z.custom<JsonObject>(isObject, 'must be a mapping of keys to values')

/** A plain value, with matchers at any depth. */
export const expected = json.superRefine((value, context) => {
  for (const { path, message } of matcherProblems(value)) context.addIssue({ code: 'custom', path, message })
})

export const exactNumber = z.union([z.number(), z.bigint().meta({ type: 'integer' })])
export const positiveInteger = z.int().min(1)
/** A timer that is set for longer fires at once. */
export const timeout = positiveInteger.max(2 ** 31 - 1)
export const textMap = z.record(z.string(), z.string())

/** Lint rules that are turned off, by their IDs. */
export const lintOptions = z.strictObject({ off: z.array(z.string()).optional() })

/** The providers whose rules on definitions the lint knows. */
export const LINT_PROVIDERS = [
  'openai',
  'openai-strict',
  'anthropic',
  'anthropic-strict',
  'gemini',
  'kimi',
  'mcp',
  'ollama',
  'llama.cpp',
] as const
