import { nameClaimer } from '#shared/names'
import { camelCase, namer, pascalCase } from '../identifiers'
import { Imports } from '../imports'
import { agentNotes } from '../selection'
import { supportFiles } from '../support-files'
import type { Bundle, ExportFile, Selection } from '../types'
import { agentModule } from './agent'
import { casesModule, TEST_NAMES } from './cases'
import { moduleFile, RESERVED_WORDS } from './syntax'
import { LOCAL_NAMES, toolModule, type NamedTool } from './tool-module'
import { UserCode } from './user-code'

/** The packages that the helpers import. */
const HELPER_PACKAGES: Record<string, string> = { graph: '@langchain/langgraph', mcp: '@modelcontextprotocol/sdk' }

export function typescriptBundle(selection: Selection): Bundle {
  const { options } = selection
  const allImports: Imports[] = []
  const newImports = (): Imports => allImports[allImports.push(new Imports()) - 1]!
  const named = nameTools(selection)
  const code = new UserCode(selection.dir, named)
  const modules = named.map((tool) => toolModule(tool, selection, code, newImports()))
  const agent = options.agent || options.tests ? [agentModule(selection, newImports())] : []
  const cases = options.tests ? [casesModule(selection, named, newImports())] : []

  const imported = allImports.flatMap((imports) => imports.sorted.map(([module]) => module))
  const helpers = imported.flatMap((module) => /^\.\/support\/([\w-]+)/.exec(module)?.[1] ?? [])
  const packages = imported.flatMap((module) => /^(@[^/]+\/)?[^./]+/.exec(module)?.[0] ?? [])
  return {
    files: [
      indexModule(named, selection),
      ...modules.map(({ file }) => file),
      ...agent,
      ...cases.map(({ file }) => file),
      ...code.files,
      ...supportFiles('typescript', helpers),
    ],
    tools: modules.map(({ report }) => report),
    packages: [
      ...new Set([...packages, ...helpers.flatMap((name) => HELPER_PACKAGES[name] ?? []), ...code.packages]),
    ].sort(),
    notes: [...(agent.length > 0 ? agentNotes(selection) : []), ...cases.flatMap(({ notes }) => notes)],
  }
}

function nameTools({ tools }: Selection): NamedTool[] {
  const fileName = nameClaimer(['index', 'agent'])
  // Classes and instances draw on one stock of names: in a script without capitals, they could meet.
  const identifier = namer([...RESERVED_WORDS, ...LOCAL_NAMES, ...TEST_NAMES, 'tools'], 'Tool')
  return tools.map((tool) => ({
    ...tool,
    // With a dot in it, a name could make its module a test or a declaration file.
    file: fileName(tool.id.replace(/[^\p{L}\p{N}\p{M}_-]+/gu, '_')),
    variable: identifier(camelCase(tool.id)),
    className: identifier(`${pascalCase(tool.id)}Tool`),
  }))
}

function indexModule(tools: NamedTool[], { options }: Selection): ExportFile {
  const imports = new Imports()
  const isClass = options.format === 'ts-class'
  const names = tools.map((tool) => imports.add(`./${tool.file}.js`, isClass ? tool.className : tool.variable))
  const list = `${imports.add('@langchain/core/tools', 'type StructuredToolInterface')}[]`
  return moduleFile('index.ts', imports, [
    `export { ${names.join(', ')} }`,
    tools.some(({ tool }) => tool.mcp) ? 'export { closeMcpServers } from "./support/mcp.js"' : undefined,
    isClass
      ? tools.map(({ variable, className }) => `export const ${variable} = new ${className}()`).join('\n')
      : undefined,
    `export const tools: ${list} = [${tools.map(({ variable }) => variable).join(', ')}]`,
  ])
}
