import type { ExportFile, HandlerSyntax } from '../types'
import { quoted } from '../typescript/syntax'
import { call, layOut } from './syntax'

const TOKEN = /#.*|"""(?:\\[^]|[^])*?"""|'''(?:\\[^]|[^])*?'''|"(?:\\[^]|[^"\n])*"|'(?:\\[^]|[^'\n])*'|[^]/g
const GENERATED =
  /^(DESCRIPTION = |PARAMETERS: |class \w+\(Arguments\):|class Args\(TypedDict\):|Args = TypedDict\(|\w+\.(description = DESCRIPTION|handle_tool_error = ))/
const GENERATED_TOOL = /^@[^]*\) -> str:\s+args = .*\s+return as_text\(handle\(args\)\)\s*$/
const GENERATED_IMPORT =
  /^(from (?:typing|pydantic|langchain_core\.tools|\.support\.\w+) import )\(?([\w\s,]+?)\)?(\s*)$/

export const handlerSyntax: HandlerSyntax = {
  pathFor: (module) => module.replace(/\.py$/, '_handler.py'),
  importOf: (module) => `from .${module.replace(/\.py$/, '')} import `,
  extract(text, module) {
    const statements = statementsOf(text)
    const isUntouched = /# what to do\.\s+(return "ok"|raise NotImplementedError\(\s*".*",?\s*\))\s+@/.test(text)
    const generated = statements.filter((code) => GENERATED.test(code) || GENERATED_TOOL.test(code))
    // A validator that was added to a model, or work that was added to the tool itself, would no longer run.
    const hasMoreEdits = generated.some((code) => /^class [^]*\n +def /.test(code))
    if (isUntouched || hasMoreEdits || !generated.some((code) => GENERATED_TOOL.test(code))) return undefined

    const written = statements.filter((code) => !generated.includes(code))
    const isImport = (code: string): boolean => /^(from|import) /.test(code)
    const words = new Set(
      written.flatMap((code) => (isImport(code) ? [] : (code.replace(/^\s*#.*/gm, '').match(/\w+/g) ?? []))),
    )
    const kept = written.map((code) => {
      const [, opening, names, end] = GENERATED_IMPORT.exec(code) ?? []
      const used = names
        ?.split(',')
        .map((name) => name.trim())
        .filter((name) => words.has(name.split(' ').at(-1)!))
      return used ? (used.length > 0 ? opening + used.join(', ') + end : '') : code
    })
    const types = generated
      .flatMap((code) => /^(?:class )?([A-Z]\w*)/.exec(code)?.[1] ?? [])
      .filter((name) => words.has(name))
    const opening = types.length > 0 ? `${this.importOf(module)}${types.join(', ')}\n\n\n` : ''
    // After the opening imports, since one from `__future__` must come first.
    kept.splice(
      written.findIndex((code) => !isImport(code) && !/^["'#]/.test(code)),
      0,
      opening,
    )
    return `${kept.join('').trim()}\n`
  },
}

/** The top-level statements, each with its decorators and the blank lines after it. */
function statementsOf(text: string): string[] {
  const statements = ['']
  let [depth, isLineStart] = [0, false]
  for (const [token] of text.matchAll(TOKEN)) {
    const isDecorated = /^@(?![^]*\n(async def|def|class) )/.test(statements.at(-1)!)
    if (isLineStart && depth === 0 && /^\S/.test(token) && !isDecorated) statements.push('')
    statements[statements.length - 1] += token
    depth += Number(/^[([{]$/.test(token)) - Number(/^[)\]}]$/.test(token))
    isLineStart = token === '\n'
  }
  return statements
}

/** What a handler starts as. `task` is what it must do, where the tool has a body that cannot be exported. */
export function newHandler(module: string, task: string | undefined): ExportFile {
  const lines = [
    '"""This file is yours. Once you edit it, no export replaces it."""',
    '',
    'from typing import Any',
    '',
    `${handlerSyntax.importOf(module)}Args`,
    '',
    '',
    'def handle(args: Args) -> Any:',
    "    # TODO: do the tool's work. Return the result, or raise a ToolException that tells the model",
    '    # what to do.',
    task ? layOut(call('raise NotImplementedError', [quoted(task)]), 1) : '    return "ok"',
  ]
  return { path: handlerSyntax.pathFor(module), text: `${lines.join('\n')}\n` }
}
