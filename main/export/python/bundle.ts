import { exportedBody } from '../bodies'
import { namer, snakeCase } from '../identifiers'
import { Imports } from '../imports'
import { agentNotes } from '../selection'
import type { Bundle, ExportFile, Selection, Target } from '../types'
import { quoted } from '../typescript/syntax'
import { agentModule } from './agent'
import { handlerSyntax } from './handler'
import { supportFiles } from './support-files'
import { KEYWORDS, layOut, moduleFile } from './syntax'
import { LOCAL_NAMES, toolModule } from './tool-module'
import { UserCode } from './user-code'

/** The export's other modules, and those that a script run from inside its folder could not do without. */
const TAKEN_MODULES =
  `agent support tools calendar code con copy decimal email enum http json math nul os platform random re regex requests
  select string time token types typing uuid`.split(/\s+/)

/** The packages behind the modules that the export imports. */
const PACKAGES: Record<string, string> = { '.support.graph': 'langgraph', '.support.validation': 'jsonschema' }

/** A package with a module for each tool. */
export const python: Target = { entry: '__init__.py', handlers: handlerSyntax, build }

function build(selection: Selection): Bundle {
  const handlers = selection.tools.map(({ id }) => `${snakeCase(id)}_handler`)
  const nameOf = namer([...KEYWORDS, ...LOCAL_NAMES, ...TAKEN_MODULES, ...handlers], '_tool', '_')
  const named = selection.tools.map((tool) => ({
    ...tool,
    ...exportedBody(selection, tool, 'Python'),
    name: nameOf(snakeCase(tool.id)),
  }))
  const code = new UserCode(selection, named)
  const modules = named.map((tool) => toolModule(tool, selection, code))
  const agentImports = new Imports()
  const agent = selection.options.agent ? [agentModule(selection, agentImports)] : []

  const imported = [agentImports, ...modules.map(({ imports }) => imports)].flatMap(({ sorted }) =>
    sorted.map(([module]) => module),
  )
  const files = modules.flatMap((module) => module.files)
  const needsRegex = files.some(({ text }) => /\\[pP]\{|\(\?<[=!]/.test(text))
  return {
    files: [
      packageModule(named.map(({ name }) => name)),
      ...files,
      ...agent,
      ...code.files,
      { path: 'support/__init__.py', text: '"""What the tools share."""\n' },
      ...supportFiles(imported.flatMap((module) => /^\.support\.(\w+)/.exec(module)?.[1] ?? [])),
    ],
    tools: modules.map(({ report }) => report),
    packages: [
      ...new Set([
        'langchain-core',
        ...imported.flatMap((module) => PACKAGES[module] ?? []),
        ...(needsRegex ? ['regex'] : []),
      ]),
    ].sort(),
    notes: agent.length > 0 ? agentNotes(selection) : [],
  }
}

function packageModule(names: string[]): ExportFile {
  const imports = new Imports()
  for (const name of names) imports.add(`.${name}`, name)
  return moduleFile('__init__.py', imports, [
    layOut({ open: `tools: list[${imports.add('langchain_core.tools', 'BaseTool')}] = [`, items: names, close: ']' }),
    layOut({ open: '__all__ = [', items: [...names, 'tools'].map(quoted), close: ']' }),
  ])
}
