// Exported TypeScript runs the engine's own source. Of each file, it carries the declarations that it uses and no others.
import { posix } from 'node:path'
import { entryOf } from '#shared/maps'
import { Imports } from '../imports'
import type { ExportFile } from '../types'
import { moduleFile } from '../typescript/syntax'
import { inferredType } from './schema-types'
import { outlineOf, type ModuleOutline, type Statement } from './statements'

const SOURCES = new Map(
  Object.entries(
    import.meta.glob<string>(
      ['../../../shared/**/*.ts', '../../{system,project,tools,models,runs}/**/*.ts', '../support/typescript/*.ts'],
      { query: '?raw', import: 'default', eager: true },
    ),
  ).map(([path, text]) => [posix.join('main/export/carry', path), text]),
)

/** What joins the engine to the user's framework. */
const GLUE = 'main/export/support/typescript/'
/** Files that need Node's own modules, and what an export has in their place. */
const STAND_INS = new Map([['main/system/deadline.ts', `${GLUE}deadline.ts`]])

const outlines = new Map<string, ModuleOutline>()

/** How a generated module imports a file of the engine, such as `shared/json`, or of the glue, such as `http`. */
export function carried(module: string): string {
  return `./support/${module}.js`
}

/** The files under `support/` for these imports, with the modules that each loads. */
export function carry(roots: Imports[]): { file: ExportFile; modules: string[] }[] {
  const kept = new Map<string, { statements: Set<Statement>; imports: Imports }>()

  function keep(file: string, name?: string): void {
    const { imports: imported, statements: all } = outline(file)
    const { statements, imports } = entryOf(kept, file, () => ({
      statements: new Set<Statement>(),
      imports: new Imports(),
    }))
    const origin = name === undefined ? undefined : imported.get(name)
    if (origin) {
      const target = resolve(file, origin.from)
      const clause = origin.name === name ? name : `${origin.name} as ${name}`
      imports.add(target ? specifier(file, target) : origin.from, origin.isType ? `type ${clause}` : clause)
      if (target) keep(target, origin.name)
    }
    // A statement that declares nothing is there for its effect.
    for (const statement of all.filter(({ declares }) => declares.length === 0 || declares.includes(name!))) {
      if (statements.has(statement)) continue
      statements.add(statement)
      for (const used of statement.uses) keep(file, used)
    }
  }

  for (const [module, names] of roots.flatMap(({ sorted }) => sorted)) {
    const path = /^\.\/support\/(.+)\.js$/.exec(module)?.[1]
    if (path)
      for (const name of names) keep(`${path.includes('/') ? '' : GLUE}${path}.ts`, name.replace(/^type | as .*/g, ''))
  }
  return [...kept.keys()].sort().map((source) => {
    const { statements, imports } = kept.get(source)!
    const text = outline(source)
      .statements.map((one) => (statements.has(one) ? one.text : ''))
      .join('')
    const file = moduleFile(exportedPath(source), imports, [text])
    const loaded = Array.from(text.matchAll(/\bimport\('([^']+)'\)/g), (match) => match[1]!)
    return { file, modules: [...imports.sorted.map(([module]) => module), ...loaded] }
  })
}

function outline(file: string): ModuleOutline {
  return entryOf(outlines, file, () => {
    const source = SOURCES.get(file)
    if (source === undefined) throw new Error(`Exported code cannot carry ${file}.`)
    const typed = source.replace(
      /z\.infer<typeof (\w+)>/g,
      (inferred, schema: string) => inferredType(file, schema) ?? inferred,
    )
    const found = outlineOf(typed)
    if (typed !== source)
      for (const name of ['Json', 'JsonObject']) found.imports.set(name, { from: '../json', name, isType: true })
    return found
  })
}

/** The source file that an import names, or undefined for a package. */
function resolve(importer: string, from: string): string | undefined {
  if (!/^[.#]/.test(from)) return undefined
  const file = `${from.startsWith('#') ? from.slice(1) : posix.join(posix.dirname(importer), from)}.ts`
  return STAND_INS.get(file) ?? file
}

function exportedPath(file: string): string {
  return `support/${file.replace(GLUE, '')}`
}

function specifier(importer: string, target: string): string {
  return posix
    .relative(posix.dirname(exportedPath(importer)), exportedPath(target))
    .replace(/^(?!\.\.\/)/, './')
    .replace(/ts$/, 'js')
}
