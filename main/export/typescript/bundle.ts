import { isBuiltin } from 'node:module'
import { nameClaimer } from '#shared/names'
import { exportedBody } from '../bodies'
import { carried, carry } from '../carry/carry'
import { camelCase, namer, pascalCase } from '../identifiers'
import { Imports } from '../imports'
import { agentNotes } from '../selection'
import type { Bundle, Selection, Target } from '../types'
import { agentModule } from './agent'
import { casesModule, TEST_NAMES } from './cases'
import { handlerSyntax } from './handler'
import { moduleFile, RESERVED_WORDS } from './syntax'
import { LOCAL_NAMES, toolModule, type Framework, type NamedTool } from './tool-module'
import { UserCode } from './user-code'

/** What to install for an import, where its name does not say it all. */
const PACKAGES: Record<string, string[]> = {
  zod: ['zod@4'],
  ai: ['ai@6'],
  'cross-spawn': ['cross-spawn', '@types/cross-spawn'],
}

/** A folder with a module for each tool. */
export function typescriptTarget(framework: Framework): Target {
  return { entry: 'index.ts', handlers: handlerSyntax, build: (selection) => build(selection, framework) }
}

function build(selection: Selection, framework: Framework): Bundle {
  const { options } = selection
  const allImports: Imports[] = []
  const newImports = (): Imports => allImports[allImports.push(new Imports()) - 1]!
  const named = nameTools(selection)
  const code = new UserCode(
    selection.dir,
    named.filter(({ body }) => body === 'code'),
  )
  const modules = named.map((tool) => toolModule(tool, { selection, framework, code, imports: newImports() }))
  const agent = options.agent || options.tests ? [agentModule(selection, newImports())] : []
  const cases = options.tests ? [casesModule(selection, named, newImports())] : []
  const imports = newImports()
  const closing = named.some(({ body }) => body === 'mcp')
    ? `export { ${imports.add(carried('mcp'), 'closeMcpServers')} }`
    : undefined
  const index = moduleFile('index.ts', imports, [...framework.index(named, imports), closing])

  const support = carry(allImports)
  const imported = [
    ...allImports.flatMap(({ sorted }) => sorted.map(([module]) => module)),
    ...support.flatMap(({ modules }) => modules),
  ]
  const packages = imported.flatMap((module) => {
    const name = isBuiltin(module) ? '@types/node' : /^(@[^/]+\/)?[^./]+/.exec(module)?.[0]
    return name === undefined ? [] : (PACKAGES[name] ?? name)
  })
  const usersPackages = [...code.packages].filter((name) => !imported.includes(name))
  return {
    files: [
      index,
      ...modules.flatMap(({ files }) => files),
      ...agent,
      ...cases.map(({ file }) => file),
      ...code.files,
      ...support.map(({ file }) => file),
    ],
    tools: modules.map(({ report }) => report),
    packages: [...new Set([...packages, ...usersPackages])].sort(),
    notes: [...(agent.length > 0 ? agentNotes(selection) : []), ...cases.flatMap(({ notes }) => notes)],
  }
}

function nameTools(selection: Selection): NamedTool[] {
  const fileName = nameClaimer(['index', 'agent'])
  // Classes and instances draw on one stock of names: in a script without capitals, they could meet.
  const identifier = namer([...RESERVED_WORDS, ...LOCAL_NAMES, ...TEST_NAMES, 'tools'], 'Tool')
  return selection.tools.map((tool) => ({
    ...tool,
    ...exportedBody(selection, tool, 'TypeScript'),
    // With a dot in it, a name could make its module a test, a handler or a declaration file.
    file: fileName(tool.id.replace(/[^\p{L}\p{N}\p{M}_-]+/gu, '_')),
    variable: identifier(camelCase(tool.id)),
    className: identifier(`${pascalCase(tool.id)}Tool`),
  }))
}
