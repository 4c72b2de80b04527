import type { ToolReport } from '#shared/api/export'
import { parseCodeReference } from '#shared/format/tool'
import type { Json, JsonObject } from '#shared/json'
import type { OfferedTool } from '#shared/runs/applied-variant'
import { walkSchema } from '#shared/schema/navigate'
import { listNames } from '#shared/text'
import { Imports } from '../imports'
import { Inexpressible, propertiesIn } from '../keywords'
import { bodyNames } from '../selection'
import type { ExportFile } from '../types'
import { quoted } from '../typescript/syntax'
import { writePydantic } from './pydantic'
import { call, layOut, literal, moduleFile, prefixed, prose, type Code } from './syntax'
import { typedDict } from './typed-dict'

/** What a tool's module declares, imports or calls besides the tool. */
export const LOCAL_NAMES =
  `as_text bool call_endpoint check_arguments dict float handle int list play_fixtures rename_args str
  takes_one_dict tool verbatim`.split(/\s+/)

/** LangChain passes these to a tool's function itself. */
const DISPLACED_ARGUMENTS = ['config', 'run_manager', 'self']
/** Callsheet checks these formats, and the exported Python does not. */
const UNCHECKED_FORMATS = [
  'url',
  'uri-reference',
  'uri-template',
  'regex',
  'json-pointer',
  'json-pointer-uri-fragment',
  'relative-json-pointer',
]

/** The parameters in Python, with expressions for what is sent and for the checked arguments. */
interface Schema {
  imports: Imports
  blocks: string[]
  parameters: string
  args: string
  reason?: string
}

/** `name` is that of both the module and the function. */
export function toolModule(
  offered: OfferedTool,
  name: string,
): { file: ExportFile; imports: Imports; report: ToolReport } {
  const { definition, tool } = offered
  const isStub = !tool.fixtures && !tool.http
  const { imports, blocks, parameters, args, reason } = schemaOf(definition.parameters, isStub)
  const helper = (module: string, member: string): string => imports.add(`.support.${module}`, member)
  const body = isStub ? stubBody(offered, imports) : workingBody(offered, imports)

  const any = imports.add('typing', 'Any')
  const takesOneDict = propertiesIn(definition.parameters).some(([key]) => DISPLACED_ARGUMENTS.includes(key))
  const decorator = call(`@${imports.add('langchain_core.tools', 'tool')}`, [quoted(definition.name)], {
    description: 'DESCRIPTION',
    args_schema: isRewritten(definition.parameters) ? `${helper('verbatim', 'verbatim')}(${parameters})` : parameters,
    return_direct: tool.returnDirect ? 'True' : undefined,
  })
  const declaration = [
    ...(takesOneDict ? [`@${helper('verbatim', 'takes_one_dict')}`] : []),
    layOut(decorator),
    `def ${name}(${takesOneDict ? `arguments: dict[str, ${any}]` : `**arguments: ${any}`}) -> str:`,
    `    args = ${args}`,
    layOut(prefixed('return ', body.call), 1),
  ]
  const settings = [
    // Python strips the information separators and the next-line character too.
    ...(/^[\s\p{Cc}]|[\s\p{Cc}]$/u.test(definition.description)
      ? [`${name}.description = DESCRIPTION  # @tool strips its white space.`]
      : []),
    `${name}.handle_tool_error = True  # The model gets a ToolException's message as the result.`,
  ]
  const description = layOut(prefixed('DESCRIPTION = ', prose(definition.description)))
  const file = moduleFile(`${name}.py`, imports, [
    description,
    ...blocks,
    body.declaration,
    declaration.join('\n'),
    settings.join('\n'),
  ])
  const notes = notesOn(offered)
  return {
    file,
    imports,
    report: {
      id: offered.id,
      file: file.path,
      schema: reason ? 'json-schema' : 'pydantic',
      reason,
      changes: [],
      notes,
    },
  }
}

function schemaOf(parameters: JsonObject, isStub: boolean): Schema {
  try {
    const imports = new Imports()
    const args = `Args.${isStub ? 'model_validate' : 'checked'}(arguments)`
    return { imports, blocks: writePydantic(parameters, imports), parameters: 'Args.parameters()', args }
  } catch (error) {
    if (!(error instanceof Inexpressible)) throw error
    const imports = new Imports()
    return {
      imports,
      blocks: [
        layOut(prefixed(`PARAMETERS: dict[str, ${imports.add('typing', 'Any')}] = `, literal(parameters))),
        ...(isStub ? [typedDict(parameters, imports)] : []),
      ],
      parameters: 'PARAMETERS',
      args: `${imports.add('.support.validation', 'check_arguments')}(PARAMETERS, arguments)`,
      reason: `Pydantic cannot say this schema exactly: ${error.message}.`,
    }
  }
}

/** Whether LangChain for Python would drop or inline a part of the schema. */
function isRewritten(parameters: JsonObject): boolean {
  const isTitled = (value: Json, parent: string): boolean =>
    typeof value === 'object' &&
    value !== null &&
    Object.entries<Json>(value as JsonObject).some(
      ([key, item]) =>
        key === '$ref' ||
        (key === 'title' && !(parent === 'properties' && item?.constructor === Object)) ||
        isTitled(item, key),
    )
  return ['description', '$defs', 'definitions'].some((keyword) => keyword in parameters) || isTitled(parameters, '')
}

function workingBody(offered: OfferedTool, imports: Imports): { declaration: string; call: Code } {
  const { fixtures, http, timeoutMs } = offered.tool
  const names = bodyNames(offered)
  const args = names ? call(imports.add('.support.defaults', 'rename_args'), ['args', literal(names)]) : 'args'
  const [constant, type, runner] = fixtures
    ? [
        'FIXTURES',
        `list[${imports.add('.support.fixtures', 'Fixture')}]`,
        imports.add('.support.fixtures', 'play_fixtures'),
      ]
    : ['ENDPOINT', imports.add('.support.endpoint', 'Endpoint'), imports.add('.support.endpoint', 'call_endpoint')]
  return {
    declaration: layOut(prefixed(`${constant}: ${type} = `, literal((fixtures ?? http) as Json))),
    call: call(runner, [constant, args], { timeout_ms: timeoutMs?.toString() }),
  }
}

function stubBody({ id, tool }: OfferedTool, imports: Imports): { declaration: string; call: Code } {
  const task = tool.code
    ? `Port ${parseCodeReference(tool.code).file} to Python.`
    : tool.mcp && `Call ${tool.mcp.tool ?? id} on the MCP server ${tool.mcp.server}.`
  const lines = [
    `def handle(args: Args) -> ${imports.add('typing', 'Any')}:`,
    "    # TODO: do the tool's work. Return the result, or raise a ToolException that tells the model",
    '    # what to do.',
    task ? layOut(call('raise NotImplementedError', [quoted(task)]), 1) : '    return "ok"',
  ]
  return { declaration: lines.join('\n'), call: `${imports.add('.support.values', 'as_text')}(handle(args))` }
}

function notesOn({ tool, definition }: OfferedTool): string[] {
  const formats = [...walkSchema(definition.parameters)]
    .map(({ node }) => String(node.format))
    .filter((format) => UNCHECKED_FORMATS.includes(format))
  return [
    tool.code && 'The tool runs TypeScript, which does not carry over to Python. Fill in `handle`.',
    tool.mcp && 'The tool calls an MCP server, which the Python export does not do. Fill in `handle`.',
    !(tool.code ?? tool.mcp ?? tool.http ?? tool.fixtures) && 'It has no body yet, and answers `ok`. Fill in `handle`.',
    formats.length > 0 && `The format ${listNames([...new Set(formats)])} is sent, but not checked.`,
  ].filter((note) => typeof note === 'string')
}
