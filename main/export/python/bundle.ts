import { namer, snakeCase } from '../identifiers'
import { Imports } from '../imports'
import { agentNotes } from '../selection'
import { supportFiles } from '../support-files'
import type { Bundle, ExportFile, Selection } from '../types'
import { quoted } from '../typescript/syntax'
import { agentModule } from './agent'
import { KEYWORDS, layOut, moduleFile } from './syntax'
import { LOCAL_NAMES, toolModule } from './tool-module'

/** The export's other modules, and those that a script run from inside its folder could not do without. */
const TAKEN_MODULES =
  `agent support tools calendar con copy decimal email enum http json math nul os platform random re regex requests
  select string time token types typing uuid`.split(/\s+/)

/** The packages behind the modules that the export imports. */
const PACKAGES: Record<string, string> = {
  langchain_anthropic: 'langchain-anthropic',
  langchain_openai: 'langchain-openai',
  '.support.graph': 'langgraph',
  '.support.validation': 'jsonschema',
}

/** A package with a module for each tool. */
export function pythonBundle(selection: Selection): Bundle {
  const nameOf = namer([...KEYWORDS, ...LOCAL_NAMES, ...TAKEN_MODULES], '_tool', '_')
  const names = selection.tools.map(({ id }) => nameOf(snakeCase(id)))
  const modules = selection.tools.map((tool, index) => toolModule(tool, names[index]!))
  const agentImports = new Imports()
  const agent = selection.options.agent ? [agentModule(selection, agentImports)] : []

  const imported = [agentImports, ...modules.map(({ imports }) => imports)].flatMap(({ sorted }) =>
    sorted.map(([module]) => module),
  )
  const helpers = supportFiles(
    'python',
    imported.flatMap((module) => /^\.support\.(\w+)/.exec(module)?.[1] ?? []),
  )
  const needsRegex = modules.some(({ file }) => /\\[pP]\{|\(\?<[=!]/.test(file.text))
  return {
    files: [
      packageModule(names),
      ...modules.map(({ file }) => file),
      ...agent,
      { path: 'support/__init__.py', text: '"""What the tools share."""\n' },
      ...helpers,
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
