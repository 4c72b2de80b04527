// Tool definitions as the providers' APIs and MCP write them.
import { UserError } from '#shared/errors'
import type { Tool } from '#shared/format/tool'
import type { Found, ImportFormat } from '#shared/import/found'
import { isObject, valueAt, type Json, type JsonObject } from '#shared/json'
import { toJson } from '#shared/json-text'
import { walkSchema } from '#shared/schema/navigate'
import { quote } from '#shared/text'
import { Collector } from './collector'
import { listOf, filledText, type Entries } from './entries'

/** Where a list of definitions lies in a request, in a reply to `tools/list` and in one of Gemini's tools. */
const LISTS = [
  ['tools'],
  ['functions'],
  ['result', 'tools'],
  ['config', 'tools'],
  ['functionDeclarations'],
  ['function_declarations'],
]
export const SCHEMA_KEYS = [
  'parameters',
  'input_schema',
  'inputSchema',
  'parametersJsonSchema',
  'parameters_json_schema',
]
/** Gemini's 64-bit numbers travel as strings. */
const COUNT_KEYWORDS = ['minItems', 'maxItems', 'minLength', 'maxLength', 'minProperties', 'maxProperties']

/** The definitions that a value lists, at any depth of wrapping. Undefined where it is no such list. */
export function definitionsIn(value: Json): Json[] | undefined {
  const list = Array.isArray(value) ? value : LISTS.map((path) => valueAt(value, path)).find(Array.isArray)
  return list && listOf(list).flatMap((item) => definitionsIn(item) ?? [item])
}

export function holdsTools(value: Json): boolean {
  return (
    (definitionsIn(value) ?? [value]).some((item) => {
      const declared = declarationOf(item)
      return 'name' in declared && ['description', ...SCHEMA_KEYS].some((key) => key in declared)
    }) || valueAt(value, ['type']) === 'function'
  )
}

export function readDefinitions({ entries, bad }: Entries): Found {
  const collector = new Collector(bad)
  let format: ImportFormat | undefined
  for (const { where, value } of entries) {
    const listed = definitionsIn(value)
    for (const [index, item] of (listed ?? [value]).entries()) {
      collector.attempt(listed ? `tool ${index + 1}${entries.length > 1 ? ` of ${where}` : ''}` : where, () => {
        addDefinition(collector, item)
        format ??= formatOf(item, value)
      })
    }
  }
  return collector.finish(format ?? 'openai')
}

/** Adds the definition as it is written, and returns its ID. `rest` holds its body, where the source gives one. */
export function addDefinition(collector: Collector, item: Json, rest: Tool = {}): string {
  const declared = declarationOf(item)
  const type = valueAt(item, ['type'])
  const schema = SCHEMA_KEYS.map((key) => declared[key]).find((value) => value !== undefined && value !== null)
  if (typeof type === 'string' && type !== 'function' && schema === undefined)
    throw new UserError(`It has the type ${quote(type)} and no schema. Only function tools can be imported.`)
  const name = filledText(declared.name)
  if (!name) throw new UserError(`${quote(item, 60)} is not a tool: it has no name.`)
  if (schema !== undefined && !isObject(schema))
    throw new UserError(`The parameters of \`${name}\` must be a JSON Schema object, not ${quote(schema, 40)}.`)

  const parameters = schema && hasGeminiTypes(schema) ? fromGemini(schema) : schema
  const description = (declared.description ?? undefined) as string | undefined
  const id = collector.addTool({ name, description, parameters, ...mcpFieldsIn(declared), ...rest })
  if (parameters !== schema) collector.note('Gemini’s upper-case types and `nullable` became JSON Schema.')
  if (declared.strict === true)
    collector.note('`strict` is a setting of the model here: set it there to send these tools strictly.')
  return id
}

/** What MCP says of a tool besides its definition. */
function mcpFieldsIn({ title, annotations, outputSchema }: JsonObject): Tool {
  return {
    title: filledText(title),
    annotations: isObject(annotations) ? annotations : undefined,
    outputSchema: isObject(outputSchema) ? outputSchema : undefined,
  }
}

function declarationOf(item: Json): JsonObject {
  if (!isObject(item)) return {}
  return isObject(item.function) ? item.function : item
}

function formatOf(item: Json, container: Json): ImportFormat {
  const declared = declarationOf(item)
  if (declared !== item) return 'openai'
  if ('input_schema' in declared) return 'anthropic'
  if ('inputSchema' in declared) return 'mcp'
  if (declared.type === 'function') return 'openai-responses'
  const isGemini = hasGeminiTypes(declared.parameters) || /"function_?declarations"/i.test(toJson(container))
  return isGemini ? 'gemini' : 'openai'
}

function hasGeminiTypes(schema: Json | undefined): boolean {
  const type = filledText(valueAt(schema, ['type']))
  return type !== 'object' && type?.toLowerCase() === 'object'
}

function fromGemini(schema: JsonObject): JsonObject {
  const converted = structuredClone(schema)
  for (const { node } of walkSchema(converted)) {
    if (typeof node.type === 'string')
      node.type = node.nullable ? [node.type.toLowerCase(), 'null'] : node.type.toLowerCase()
    if (node.nullable && Array.isArray(node.enum)) node.enum.push(null)
    delete node.nullable
    for (const keyword of COUNT_KEYWORDS) {
      const value = node[keyword]
      if (typeof value === 'string' && /^\d+$/.test(value)) node[keyword] = Number(value)
    }
  }
  return converted
}
