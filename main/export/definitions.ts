import type { ToolReport } from '#shared/api/export'
import type { Definition } from '#shared/format/tool'
import { isObject, mapValues, type JsonObject } from '#shared/json'
import { toJson } from '#shared/json-text'
import { schemaChanges } from './changes'
import { strictNotes, toStrict } from './strict'
import type { Bundle, Selection } from './types'

const SHAPES = {
  openai: (definition: Definition, strict?: true) => ({ type: 'function', function: { ...definition, strict } }),
  anthropic: ({ name, description, parameters }: Definition) => ({ name, description, input_schema: parameters }),
  mcp: ({ name, description, parameters }: Definition) => ({ name, description, inputSchema: parameters }),
}
type DefinitionFormat = keyof typeof SHAPES

export function isDefinitionFormat(format: string): format is DefinitionFormat {
  return format in SHAPES
}

/** MCP and Anthropic refuse a root without its type, and MCP a property that is a bare `true` or `false`. */
export function asInputSchema(parameters: JsonObject): JsonObject {
  const { properties } = parameters
  const spelledOut = isObject(properties) && {
    properties: mapValues(properties, (node) => (isObject(node) ? node : node ? {} : { not: {} }) as JsonObject),
  }
  return { ...(!parameters.type && { type: 'object' }), ...parameters, ...spelledOut }
}

/** One JSON file with the list of definitions, in the shape of a request's `tools`. */
export function definitionsBundle({ tools, options }: Selection, format: DefinitionFormat): Bundle {
  const path = `tools.${format}.json`
  const reports: ToolReport[] = []
  const list = tools.map(({ id, definition }) => {
    const tested = definition.parameters
    const parameters = options.strict ? toStrict(tested) : format === 'openai' ? tested : asInputSchema(tested)
    const notes = options.strict ? strictNotes(tested) : []
    reports.push({ id, file: path, schema: 'json-schema', changes: schemaChanges(tested, parameters), notes })
    return SHAPES[format]({ ...definition, parameters }, options.strict || undefined)
  })
  return { files: [{ path, text: `${toJson(list, 2)}\n` }], tools: reports, packages: [], notes: [] }
}
