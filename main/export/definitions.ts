import type { ToolReport } from '#shared/api/export'
import { mcpFieldsOf } from '#shared/format/effects'
import type { Definition, Tool } from '#shared/format/tool'
import { isObject, mapValues, type JsonObject } from '#shared/json'
import { toJson } from '#shared/json-text'
import { schemaChanges } from './changes'
import { strictNotes, toStrict } from './strict'
import type { Bundle, Selection, Target } from './types'

export const openAiJson = definitionsTarget(
  'openai',
  (definition, strict) => ({ type: 'function', function: { ...definition, strict } }),
  (parameters) => parameters,
)
export const anthropicJson = definitionsTarget('anthropic', ({ parameters, ...rest }) => ({
  ...rest,
  input_schema: parameters,
}))
export const mcpJson = definitionsTarget('mcp', ({ parameters, ...rest }, _strict, tool) => ({
  ...rest,
  inputSchema: parameters,
  ...mcpFieldsOf(tool),
}))

/** MCP and Anthropic refuse a root without its type, and MCP a property that is a bare `true` or `false`. */
export function asInputSchema(parameters: JsonObject): JsonObject {
  const { properties } = parameters
  const spelledOut = isObject(properties) && {
    properties: mapValues(properties, (node) => (isObject(node) ? node : node ? {} : { not: {} }) as JsonObject),
  }
  return { ...(!parameters.type && { type: 'object' }), ...parameters, ...spelledOut }
}

/** One JSON file with the list of definitions, in the shape of a request's `tools`. */
function definitionsTarget(
  name: string,
  shape: (definition: Definition, strict: true | undefined, tool: Tool) => object,
  adapt = asInputSchema,
): Target {
  const entry = `tools.${name}.json`
  function build({ tools, options }: Selection): Bundle {
    const reports: ToolReport[] = []
    const list = tools.map(({ id, tool, definition: { name, description, parameters: tested } }) => {
      const parameters = options.strict ? toStrict(tested) : adapt(tested)
      const notes = options.strict ? strictNotes(tested) : []
      reports.push({ id, file: entry, schema: 'json-schema', changes: schemaChanges(tested, parameters), notes })
      return shape({ name, description, parameters }, options.strict || undefined, tool)
    })
    return { files: [{ path: entry, text: `${toJson(list, 2)}\n` }], tools: reports, packages: [], notes: [] }
  }
  return { entry, build }
}
