import { toJsonSchema } from '@langchain/core/utils/json_schema'
import { resolve } from 'node:path'
import type { ToolReport } from '#shared/api/export'
import { UserError } from '#shared/errors'
import { connectionOf } from '#shared/format/settings'
import { parseCodeReference, type Tool } from '#shared/format/tool'
import { own, type Json, type JsonObject } from '#shared/json'
import type { OfferedTool } from '#shared/runs/applied-variant'
import { argumentsType } from '#shared/schema/typescript'
import { bodyNames, fillsDefaults, handlerNote, keepsRules, pathFromExport, type ExportedBody } from '../bodies'
import { carried } from '../carry/carry'
import { schemaChanges } from '../changes'
import type { Imports } from '../imports'
import { forFramework } from '../support/typescript/arguments'
import type { ExportFile, Selection } from '../types'
import { toZod } from '../zod/convert'
import { evaluateZod } from '../zod/evaluate'
import { handlerSyntax, newHandler } from './handler'
import { asImported, literal, moduleFile, quoted } from './syntax'
import type { UserCode } from './user-code'

/** A tool with its names in the export. */
export interface NamedTool extends OfferedTool, ExportedBody {
  /** Without an extension. */
  file: string
  variable: string
  className: string
}

/** What a tool's module has above the tool itself: `parameters`, or only `schema` where it `isPlain`, and `Args`. */
export interface ToolParts {
  /** The statements that give the result. They use `input`, or `args` where it `isPlain`. */
  block: string
  /** An expression for how its calls are checked. */
  rules: string
  /** Whether they also use `config`. */
  takesConfig: boolean
  isPlain: boolean
}

/** How one framework declares tools. Each method gives paragraphs of code. */
export interface Framework {
  declare(tool: NamedTool, parts: ToolParts, imports: Imports): (string | undefined)[]
  index(tools: NamedTool[], imports: Imports): string[]
  noteOn?(tool: NamedTool): string | false | undefined
}

interface Context {
  selection: Selection
  framework: Framework
  code: UserCode
  imports: Imports
}

/** What a tool's module declares or imports besides the tool. */
export const LOCAL_NAMES =
  `accepts args body callEndpoint callMcpTool callOriginal checkCalls config forFramework handle input inputSchema options
  original parameters playFixtures renameArgs runCode runHandler withDefaults schema server toParameters tool z StructuredTool`.split(
    /\s+/,
  )

interface Body {
  declaration?: string
  call: string
  /** More members of its `Rules`. */
  rules?: string
  notes?: (string | false | undefined)[]
}

/** `args` is an expression for the arguments, as the body names them. */
const BODIES: Record<ExportedBody['body'], (named: NamedTool, args: string, context: Context) => Body> = {
  fixtures: ({ tool: { fixtures, timeoutMs } }, args, { imports }) => ({
    declaration: bodyConstant({ fixtures, timeoutMs }, imports),
    call: `${imports.add(carried('bodies'), 'playFixtures')}(body, ${args})`,
  }),
  http: ({ tool: { http, effects, timeoutMs } }, args, { imports }) => ({
    declaration: bodyConstant({ http, effects, timeoutMs }, imports),
    call: `${imports.add(carried('bodies'), 'callEndpoint')}(body, ${args})`,
  }),
  mcp({ id, tool: { mcp, timeoutMs } }, args, { selection, imports }) {
    const server = own(selection.project.settings.mcpServers, mcp!.server)
    if (!server)
      throw new UserError(`\`${id}\` calls the MCP server \`${mcp!.server}\`, which the project does not have.`)
    const type = imports.add(carried('shared/format/settings'), 'type McpServer')
    return {
      declaration: `const server: ${type} = ${literal(connectionOf(server) as Json)}\n\n${bodyConstant({ mcp: { tool: id, ...mcp! }, timeoutMs }, imports)}`,
      call: `${imports.add(carried('mcp'), 'callMcpTool')}(server, body, ${args})`,
      notes: [server.command && 'Its MCP server starts in the working folder, and runs until `closeMcpServers()`.'],
    }
  },
  code(named, args, { code, imports }) {
    const target = importCode(named, code.specifierOf(named), imports)
    const timeout = named.tool.timeoutMs ? `, ${named.tool.timeoutMs}` : ''
    return {
      call: `${imports.add(carried('code'), 'runCode')}(${target}, ${args}${timeout})`,
      rules: 'hasCode: true',
      notes: code.notesOn(named),
    }
  },
  original(named, args, { selection, imports }) {
    const path = pathFromExport(selection, resolve(selection.dir, parseCodeReference(named.code!).file))
    const accepts = keepsRules(selection, named)
      ? `, accepts: (args) => ${imports.add(carried('frameworks'), 'accepts')}(body, ${args})`
      : ''
    return {
      declaration: `const body = ${importCode(named, asImported(path), imports)}`,
      call: `${imports.add(carried('code'), 'callOriginal')}(body, ${args}, config)`,
      rules: `hasCode: true${accepts}`,
    }
  },
  handler(named, _args, { selection, imports }) {
    const path = handlerSyntax.pathFor(`${named.file}.ts`)
    return {
      call: `${imports.add(carried('code'), 'runHandler')}(${imports.add(`./${asImported(path)}`, 'handle')}, args)`,
      notes: [handlerNote(selection, named, path)],
    }
  },
}

export function toolModule(named: NamedTool, context: Context): { files: ExportFile[]; report: ToolReport } {
  const { selection, framework, imports } = context
  const { parameters } = named.definition
  // An original has its own Zod, which may be version 3, so its module needs none.
  const zod: { source?: string; reason?: string } =
    named.body === 'original' && !selection.options.plainZod ? {} : toZod(parameters)
  const hasDefaults = fillsDefaults(selection, named)
  // Zod would fill in the defaults that a service must not be sent.
  const isPlain =
    zod.source !== undefined && selection.options.plainZod === true && (hasDefaults || named.body !== 'http')
  const schema =
    zod.source !== undefined
      ? [
          zod.source,
          isPlain ? undefined : `const parameters = ${imports.add(carried('zod'), 'toParameters')}(schema)`,
          `export type Args = ${imports.add('zod', 'z')}.infer<typeof schema>`,
        ]
      : [
          `const parameters: ${imports.add(carried('shared/json'), 'type JsonObject')} = ${literal(parameters)}`,
          `export type Args = ${argumentsType(parameters)}`,
        ]

  const names = named.body === 'handler' ? undefined : bodyNames(named)
  const args = names ? `${imports.add(carried('arguments'), 'renameArgs')}(args, ${literal(names)})` : 'args'
  const { declaration, call, rules = '', notes = [] } = BODIES[named.body](named, args, context)
  const given =
    hasDefaults && !isPlain
      ? `${imports.add(carried('arguments'), 'withDefaults')}<Args>(parameters, input)`
      : 'input as Args'
  const block = `{\n${isPlain ? '' : `const args = ${given}\n`}return ${call}\n}`
  const declared = framework.declare(
    named,
    { block, rules: `{ parameters, ${rules} }`, isPlain, takesConfig: named.body === 'original' },
    imports,
  )
  const file = moduleFile(`${named.file}.ts`, imports, [...schema, declaration, ...declared])
  // LangChain changes the Zod schema that it converts, so it gets a fresh one.
  const sent = isPlain ? toJsonSchema(evaluateZod(zod.source!).schema) : forFramework(parameters)
  const report: ToolReport = {
    id: named.id,
    file: file.path,
    schema: zod.source !== undefined ? 'zod' : 'json-schema',
    reason: zod.reason,
    changes: schemaChanges(parameters, sent as JsonObject),
    notes: [
      ...notes,
      isPlain && 'Zod drops unknown keys, and checks no rule in `.meta()`.',
      framework.noteOn?.(named),
    ].filter((note) => typeof note === 'string'),
  }
  return { files: named.body === 'handler' ? [file, newHandler(file.path, named.task)] : [file], report }
}

function bodyConstant(body: Tool, imports: Imports): string {
  return `const body: ${imports.add(carried('shared/format/tool'), 'type Tool')} = ${literal(body as Json).replace('{ ', '{\n')}`
}

/** Imports the export that a `code` names. Gives the arguments that lead to the tool in it. */
function importCode({ id, code }: NamedTool, specifier: string, imports: Imports): string {
  const [, exportName, rest] =
    /^([\p{ID_Start}$_][\p{ID_Continue}$]*)([.(].*)?$/su.exec(parseCodeReference(code!).exportName) ?? []
  if (!exportName) throw new UserError(`The \`code\` of \`${id}\` does not name an export after its \`#\`.`)
  return `{ exported: ${imports.add(specifier, `${exportName} as original`)}${rest ? `, place: ${quoted(rest)}` : ''} }`
}
