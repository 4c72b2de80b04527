import { outlineOf, type Statement } from '../carry/statements'
import type { ExportFile, HandlerSyntax } from '../types'
import { formatTypeScript, quoted } from './syntax'

const TODO = "// TODO: do the tool's work. Return the result, or throw an error that tells the model what to do."

export const handlerSyntax: HandlerSyntax = {
  pathFor: (module) => module.replace(/\.ts$/, '.handler.ts'),
  importOf: (module) => `./${module.replace(/\.ts$/, '.js')}`,
  extract(text, module) {
    const isAsExported = /asText\(\s*await handle\(args\),?\s*\)/.test(text)
    if (!isAsExported || /what to do\.\s*return ["']ok["'];?\s*\}/.test(text)) return undefined
    const { statements, importLines } = outlineOf(text)
    const isGenerated = ({ declares, text: code }: Statement): boolean =>
      ['schema', 'parameters', 'Args'].includes(declares[0]!) || /await handle\(args\)|^\s*validateOwnKeys\(/.test(code)
    const written = statements.filter((statement) => !isGenerated(statement))
    const used = new Set(written.flatMap(({ uses }) => [...uses]))
    const lines = importLines.filter(({ names }) => names.some((name) => used.has(name))).map((line) => line.text)
    // Code that leans on what was generated cannot stand alone.
    if (used.has('schema') || used.has('parameters') || lines.some((line) => line.includes('./support/')))
      return undefined
    const code = written.map((statement) => statement.text).join('')
    const args = used.has('Args') ? [`import type { Args } from "${this.importOf(module)}";`] : []
    return `${[...lines, ...args].join('\n')}${code.replace(/^(?=(async )?function handle\b|const handle\b)/m, 'export ')}\n`
  },
}

/** What a handler starts as. `task` is what it must do, where the tool has a body that cannot be exported. */
export function newHandler(module: string, task: string | undefined): ExportFile {
  return {
    path: handlerSyntax.pathFor(module),
    text: `// This file is yours. Once you edit it, no export replaces it.
      import type { Args } from "${handlerSyntax.importOf(module)}"

      export async function handle(_args: Args): Promise<unknown> {
        ${TODO}
        ${task ? `throw new Error(${quoted(task)})` : 'return "ok"'}
      }`,
    finish: formatTypeScript,
  }
}
