import { ToolInputParsingException, type StructuredTool, type StructuredToolInterface } from '@langchain/core/tools'
import { toJsonSchema } from '@langchain/core/utils/json_schema'
import type { Definition } from '#shared/format/tool'
import type { JsonObject } from '#shared/json'
import { checkArguments, type Rules } from './arguments'

/**
 * Has a tool check its calls as a run does. LangChain's own check knows no `nullable`,
 * no long integers and no argument named `constructor`, and refuses some valid patterns and formats.
 */
export function checkCalls(tool: Pick<StructuredTool, 'call'>, rules: Rules): void {
  const { call } = tool
  Object.defineProperty(tool, 'rules', { value: rules })
  tool.call = async function (input, ...rest) {
    const { args, error } = await checkArguments(rules, input)
    if (error !== undefined) throw new ToolInputParsingException(error)
    return call.call(Object.create(this, { schema: { value: {} } }), args as never, ...rest) as never
  }
}

export function rulesOf(tool: StructuredToolInterface & { rules?: Rules }): Rules {
  return tool.rules ?? { parameters: toJsonSchema(tool.schema) as JsonObject }
}

export function definitionOf(tool: StructuredToolInterface): Definition {
  return { name: tool.name, description: tool.description, parameters: rulesOf(tool).parameters }
}
