import { jsonSchema, type Schema } from 'ai'
import { checkArguments, forFramework, type Rules } from './arguments'

/** Sends the schema as it is, where the AI SDK would rewrite a Zod one. Checks calls as a run does. */
export function inputSchema<Args>(rules: Rules): Schema<Args> {
  return jsonSchema<Args>(forFramework(rules.parameters), {
    async validate(input) {
      const { args, error } = await checkArguments(rules, input)
      return error === undefined ? { success: true, value: args as Args } : { success: false, error: new Error(error) }
    },
  })
}
