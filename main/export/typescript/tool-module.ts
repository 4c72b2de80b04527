import { toJsonSchema } from '@langchain/core/utils/json_schema'
import type { ToolReport } from '#shared/api/export'
import { UserError } from '#shared/errors'
import { bodyKindOf, parseCodeReference } from '#shared/format/tool'
import { own, type Json, type JsonObject } from '#shared/json'
import { fromJson, toJson } from '#shared/json-text'
import type { OfferedTool } from '#shared/runs/applied-variant'
import { walkSchema } from '#shared/schema/navigate'
import { argumentsType } from '#shared/schema/typescript'
import { schemaChanges } from '../changes'
import type { Imports } from '../imports'
import { propertiesIn, requiredIn } from '../keywords'
import { bodyNames } from '../selection'
import type { ExportFile, Selection } from '../types'
import { evaluateZod } from '../zod/evaluate'
import { toZod } from '../zod/convert'
import { literal, moduleFile, objectOf, prose, quoted } from './syntax'
import type { UserCode } from './user-code'

/** A tool with its names in the export. */
export interface NamedTool extends OfferedTool {
  /** Without an extension. */
  file: string
  variable: string
  className: string
}

/** What a tool's module declares or imports besides the tool. */
export const LOCAL_NAMES = `args asText body callEndpoint callMcpTool endpoint findTool fixtures handle input parameters
  playFixtures renameArgs runCode schema server toParameters tool validateOwnKeys withDefaults z StructuredTool`.split(
  /\s+/,
)

interface Body {
  declaration?: string
  /** An expression for the result, as text. */
  call: string
}

export function toolModule(
  named: NamedTool,
  selection: Selection,
  code: UserCode,
  imports: Imports,
): { file: ExportFile; report: ToolReport } {
  const { name, description, parameters } = named.definition
  const zod = toZod(parameters)
  const isPlain = zod.reason === undefined && selection.options.plainZod === true
  const schema =
    zod.reason === undefined
      ? [
          zod.source,
          isPlain ? undefined : `const parameters = ${imports.add('./support/zod.js', 'toParameters')}(schema)`,
          `export type Args = ${imports.add('zod', 'z')}.infer<typeof schema>`,
        ]
      : [
          `const parameters: Record<string, unknown> = ${literal(parameters)}`,
          `export type Args = ${argumentsType(parameters)}`,
        ]

  const body = bodyOf(named, selection, code, imports)
  const signature = isPlain ? 'args: Args' : 'input: unknown'
  const defaults = isPlain
    ? ''
    : `const args = ${imports.add('./support/schema.js', 'withDefaults')}<Args>(parameters, input)\n`
  const handler = `{\n${defaults}return ${body.call}\n}`
  const fields = { name: quoted(name), description: prose(description), schema: isPlain ? 'schema' : 'parameters' }
  const overrides = { returnDirect: named.tool.returnDirect ? 'true' : undefined, verboseParsingErrors: 'true' }
  const declaration =
    selection.options.format === 'ts'
      ? `export const ${named.variable} = ${imports.add('@langchain/core/tools', 'tool')}(async (${signature}) => ${handler}, ${objectOf({ ...fields, ...overrides }, true)})`
      : `export class ${named.className} extends ${imports.add('@langchain/core/tools', 'StructuredTool')} {
          ${Object.entries(fields)
            .map(([key, value]) => `${key} = ${value}`)
            .join('\n')}
          ${Object.entries(overrides)
            .flatMap(([key, value]) => (value ? `override ${key} = ${value}` : []))
            .join('\n')}

          protected async _call(${signature}): Promise<string> ${handler}
        }`

  const subject = selection.options.format === 'ts' ? named.variable : `${named.className}.prototype`
  const guard = hasInheritedName(parameters)
    ? `${imports.add('./support/own-keys.js', 'validateOwnKeys')}(${subject})`
    : undefined
  const file = moduleFile(`${named.file}.ts`, imports, [...schema, body.declaration, declaration, guard])
  // LangChain changes the Zod schema that it converts, so it gets a fresh one.
  const sent = isPlain ? (toJsonSchema(evaluateZod(zod.source).schema) as JsonObject) : parameters
  const report: ToolReport = {
    id: named.id,
    file: file.path,
    schema: zod.reason === undefined ? 'zod' : 'json-schema',
    reason: zod.reason,
    changes: schemaChanges(parameters, sent),
    notes: notesOn(named, selection, code, isPlain),
  }
  return { file, report }
}

function hasInheritedName(parameters: JsonObject): boolean {
  return [...walkSchema(parameters)].some(({ node }) =>
    [...propertiesIn(node).map(([key]) => key), ...requiredIn(node)].some((key) => key in Object.prototype),
  )
}

function bodyOf(named: NamedTool, { project }: Selection, code: UserCode, imports: Imports): Body {
  const { id, tool } = named
  const helper = (module: string, name: string): string => imports.add(`./support/${module}.js`, name)
  if (!bodyKindOf(tool)) {
    return {
      declaration: `async function handle(_args: Args): Promise<unknown> {\n// TODO: do the tool's work. Return the result, or throw an error that tells the model what to do.\nreturn "ok"\n}`,
      call: `${helper('json', 'asText')}(await handle(args))`,
    }
  }
  const names = bodyNames(named)
  const args = names ? `${helper('schema', 'renameArgs')}(args, ${literal(names)})` : 'args'
  const rest = tool.timeoutMs ? `${args}, ${tool.timeoutMs}` : args
  if (tool.fixtures) {
    return {
      declaration: `const fixtures: ${helper('fixtures', 'type Fixture')}[] = ${literal(tool.fixtures as Json)}`,
      call: `${helper('fixtures', 'playFixtures')}(fixtures, ${rest})`,
    }
  }
  if (tool.http) {
    return {
      declaration: `const endpoint: ${helper('http', 'type Endpoint')} = ${literal(tool.http as Json).replace('{ ', '{\n')}`,
      call: `${helper('http', 'callEndpoint')}(endpoint, ${rest})`,
    }
  }
  if (tool.mcp) {
    const server = own(project.settings.mcpServers, tool.mcp.server)
    if (!server)
      throw new UserError(`\`${id}\` calls the MCP server \`${tool.mcp.server}\`, which the project does not have.`)
    const { command, args, env, url, headers } = server
    const settings = fromJson(toJson(url ? { url, headers } : { command, args, env })) as Json
    return {
      declaration: `const server: ${helper('mcp', 'type McpServer')} = ${literal(settings)}`,
      call: `${helper('mcp', 'callMcpTool')}(server, ${quoted(tool.mcp.tool ?? id)}, ${rest})`,
    }
  }
  const [exportName, toolName] = parseCodeReference(tool.code!).exportName.split(/\.(.*)/s)
  if (!/^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u.test(exportName!))
    throw new UserError(`The \`code\` of \`${id}\` does not name an export after its \`#\`.`)
  imports.add(code.specifierOf(named), `${exportName} as body`)
  const target = toolName === undefined ? 'body' : `${helper('code', 'findTool')}(body, ${quoted(toolName)})`
  return { call: `${helper('code', 'runCode')}(${target}, ${rest})` }
}

function notesOn(named: NamedTool, { project }: Selection, code: UserCode, isPlain: boolean): string[] {
  const { tool } = named
  return [
    !bodyKindOf(tool) && 'It has no body yet, and answers `ok`. Fill in `handle`.',
    isPlain && 'Zod drops unknown keys, and checks no rule in `.meta()`.',
    tool.mcp &&
      own(project.settings.mcpServers, tool.mcp.server)?.command &&
      'Its MCP server starts in the working folder, and runs until `closeMcpServers()`.',
    ...(tool.code ? code.notesOn(named) : []),
  ].filter((note) => typeof note === 'string')
}
