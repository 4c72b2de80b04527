import type { ToolReport } from '#shared/api/export'
import { mayWrite } from '#shared/format/effects'
import { parseCodeReference } from '#shared/format/tool'
import { jsonEqual, mapStrings, type Json, type JsonObject } from '#shared/json'
import type { OfferedTool } from '#shared/runs/applied-variant'
import { walkSchema } from '#shared/schema/navigate'
import { allowNull, readDraft4Bounds } from '#shared/schema/validator'
import { listNames } from '#shared/text'
import { withDefaultsOptional } from '../../tools/lenient-calls'
import { bodyNames, fillsDefaults, handlerNote, type ExportedBody } from '../bodies'
import { Imports } from '../imports'
import { Inexpressible, propertiesIn } from '../keywords'
import type { ExportFile, Selection } from '../types'
import { quoted } from '../typescript/syntax'
import { handlerSyntax, newHandler } from './handler'
import { writePydantic } from './pydantic'
import { call, layOut, literal, moduleFile, optional, prefixed, prose, type Code } from './syntax'
import { typedDict } from './typed-dict'
import type { UserCode } from './user-code'

/** What a tool's module declares, imports or calls besides the tool. */
export const LOCAL_NAMES =
  `bool call_endpoint check_arguments dict float handle import_original int list original play_fixtures rename_args reworded
  run_handler str takes_one_dict tool verbatim`.split(/\s+/)

/** LangChain passes these to a tool's function itself. */
const DISPLACED_ARGUMENTS = ['config', 'run_manager', 'self']
/** Callsheet checks these formats, and the exported Python does not. */
const UNCHECKED_FORMATS = [
  'uri-template',
  'regex',
  'json-pointer',
  'json-pointer-uri-fragment',
  'relative-json-pointer',
]

/** `name` is that of both the module and the tool in it. */
type NamedTool = OfferedTool & ExportedBody & { name: string }

/** A tool's module below its description. */
interface Written {
  imports: Imports
  blocks: string[]
  schema: ToolReport['schema']
  reason?: string
}

/** The parameters in Python, with expressions for what is sent and for the checked arguments. */
interface Schema extends Written {
  parameters: string
  args: string
}

type Writer = (named: NamedTool, selection: Selection, code: UserCode) => Written

const callsHandler: Writer = (named) =>
  functionTool(named, (imports) => ({
    declaration: `${handlerSyntax.importOf(handlerSyntax.pathFor(`${named.name}.py`))}handle  # noqa: E402 (it imports Args)`,
    result: `${imports.add('.support.handlers', 'run_handler')}(handle, args)`,
  }))

const WRITERS: Record<ExportedBody['body'], Writer> = {
  fixtures: (named) =>
    functionTool(named, (imports, args) => ({
      declaration: constant(
        'FIXTURES',
        `list[${imports.add('.support.fixtures', 'Fixture')}]`,
        named.tool.fixtures as Json,
      ),
      result: call(imports.add('.support.fixtures', 'play_fixtures'), ['FIXTURES', args], {
        timeout_ms: optional(named.tool.timeoutMs),
      }),
    })),
  http: (named, selection) =>
    functionTool(
      named,
      (imports, args) => ({
        declaration: constant('ENDPOINT', imports.add('.support.endpoint', 'Endpoint'), named.tool.http as Json),
        result: call(imports.add('.support.endpoint', 'call_endpoint'), ['ENDPOINT', args], {
          timeout_ms: optional(named.tool.timeoutMs),
          writes: mayWrite(named.tool, selection.project) ? 'True' : undefined,
        }),
      }),
      fillsDefaults(selection, named),
    ),
  code: rewordedTool,
  original: rewordedTool,
  handler: callsHandler,
  mcp: callsHandler,
}

export function toolModule(
  named: NamedTool,
  selection: Selection,
  code: UserCode,
): { files: ExportFile[]; imports: Imports; report: ToolReport } {
  const { imports, blocks, schema, reason } = WRITERS[named.body](named, selection, code)
  const description = layOut(prefixed('DESCRIPTION = ', prose(named.definition.description)))
  const file = moduleFile(`${named.name}.py`, imports, [description, ...blocks])
  const hasHandler = named.body === 'handler'
  const formats = [...walkSchema(named.definition.parameters)]
    .map(({ node }) => String(node.format))
    .filter((format) => UNCHECKED_FORMATS.includes(format))
  const notes = [
    hasHandler && handlerNote(selection, named, handlerSyntax.pathFor(file.path)),
    formats.length > 0 && `The format ${listNames([...new Set(formats)])} is sent, but not checked.`,
  ].filter((note) => typeof note === 'string')
  return {
    files: hasHandler ? [file, newHandler(file.path, named.task)] : [file],
    imports,
    report: { id: named.id, file: file.path, schema, reason, changes: [], notes },
  }
}

function constant(name: string, type: string, value: Json): string {
  return layOut(prefixed(`${name}: ${type} = `, literal(value)))
}

function asSent(expression: string, parameters: JsonObject, imports: Imports): string {
  return isRewritten(parameters) ? `${imports.add('.support.verbatim', 'verbatim')}(${expression})` : expression
}

/** An original whose rules were not edited here checks its arguments itself. */
function rewordedTool(named: NamedTool, selection: Selection, code: UserCode): Written {
  const { name, definition, tool } = named
  const imports = new Imports()
  const helper = (member: string): string => imports.add('.support.original', member)
  const module = code.importOf(named)
  const rules = fillsDefaults(selection, named) && withDefaultsOptional(rulesOf(definition.parameters))
  const hasOwnRules = rules && !jsonEqual(rules, definition.parameters)
  const type = `dict[str, ${imports.add('typing', 'Any')}]`
  const declaration = call(helper('reworded'), ['original', quoted(parseCodeReference(named.code!).exportName)], {
    name: quoted(definition.name),
    description: 'DESCRIPTION',
    parameters: asSent('PARAMETERS', definition.parameters, imports),
    body_names: optional(bodyNames(named)),
    check: rules
      ? `lambda sent: ${imports.add('.support.validation', 'check_arguments')}(${hasOwnRules ? 'RULES' : 'PARAMETERS'}, sent)`
      : undefined,
    return_direct: tool.returnDirect ? 'True' : undefined,
  })
  const blocks = [
    constant('PARAMETERS', type, definition.parameters),
    ...(hasOwnRules ? [constant('RULES', type, rules)] : []),
    layOut(prefixed('original = ', call(helper('import_original'), [module.name, ...module.roots].map(quoted)))),
    layOut(prefixed(`${name} = `, declaration)),
  ]
  return { imports, blocks, schema: 'json-schema' }
}

function functionTool(
  named: NamedTool,
  bodyOf: (imports: Imports, args: Code) => { declaration: string; result: Code },
  hasDefaults = true,
): Written {
  const { name, definition, tool } = named
  const { imports, blocks, parameters, args, ...report } = schemaOf(definition.parameters, named.body === 'handler')
  const names = named.body === 'handler' ? undefined : bodyNames(named)
  const given = hasDefaults ? 'args' : 'arguments'
  const body = bodyOf(
    imports,
    names ? call(imports.add('.support.defaults', 'rename_args'), [given, literal(names)]) : given,
  )

  const any = imports.add('typing', 'Any')
  const takesOneDict = propertiesIn(definition.parameters).some(([key]) => DISPLACED_ARGUMENTS.includes(key))
  const decorator = call(`@${imports.add('langchain_core.tools', 'tool')}`, [quoted(definition.name)], {
    description: 'DESCRIPTION',
    args_schema: asSent(parameters, definition.parameters, imports),
    return_direct: tool.returnDirect ? 'True' : undefined,
  })
  const declaration = [
    ...(takesOneDict ? [`@${imports.add('.support.verbatim', 'takes_one_dict')}`] : []),
    layOut(decorator),
    `def ${name}(${takesOneDict ? `arguments: dict[str, ${any}]` : `**arguments: ${any}`}) -> str:`,
    `    ${hasDefaults ? 'args = ' : ''}${args}`,
    layOut(prefixed('return ', body.result), 1),
  ]
  const settings = [
    // Python strips the information separators and the next-line character too.
    ...(/^[\s\p{Cc}]|[\s\p{Cc}]$/u.test(definition.description)
      ? [`${name}.description = DESCRIPTION  # @tool strips its white space.`]
      : []),
    `${name}.handle_tool_error = True  # The model gets a ToolException's message as the result.`,
  ]
  return { ...report, imports, blocks: [...blocks, body.declaration, declaration.join('\n'), settings.join('\n')] }
}

function schemaOf(parameters: JsonObject, isForHandler: boolean): Schema {
  const rules = rulesOf(parameters)
  const hasOwnRules = !jsonEqual(rules, parameters)
  try {
    if (hasOwnRules) throw new Inexpressible('it uses `nullable`, a bound of draft 4 or a decomposed accent', [])
    const imports = new Imports()
    const args = `Args.${isForHandler ? 'model_validate' : 'checked'}(arguments)`
    return {
      imports,
      blocks: writePydantic(parameters, imports),
      schema: 'pydantic',
      parameters: 'Args.parameters()',
      args,
    }
  } catch (error) {
    if (!(error instanceof Inexpressible)) throw error
    const imports = new Imports()
    const type = `dict[str, ${imports.add('typing', 'Any')}]`
    return {
      imports,
      blocks: [
        constant('PARAMETERS', type, parameters),
        ...(hasOwnRules ? [`# The same, in the terms of today's JSON Schema.\n${constant('RULES', type, rules)}`] : []),
        ...(isForHandler ? [typedDict(rules, imports)] : []),
      ],
      schema: 'json-schema',
      parameters: 'PARAMETERS',
      args: `${imports.add('.support.validation', 'check_arguments')}(${hasOwnRules ? 'RULES' : 'PARAMETERS'}, arguments)`,
      reason: `Pydantic cannot say this schema exactly: ${error.message}.`,
    }
  }
}

/** The schema as a run reads it. */
function rulesOf(parameters: JsonObject): JsonObject {
  const rules = mapStrings(parameters, (text) => text)
  for (const { node } of [...walkSchema(rules)].reverse()) {
    readDraft4Bounds(node)
    for (const keyword of ['enum', 'const'])
      if (keyword in node) node[keyword] = mapStrings(node[keyword]!, (text) => text.normalize())
    if (node.nullable === true || node['x-nullable'] === true) allowNull(node)
  }
  return rules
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
