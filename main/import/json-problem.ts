import { printParseErrorCode, visit } from 'jsonc-parser'
import { clip } from '#shared/text'

/** What people bring along from JavaScript, Python and word processors, by the text at which parsing fails. */
const CAUSES: [RegExp, string][] = [
  [/^\s*$/, 'it ends too early'],
  [/^(\/[/*]|#)/, 'JSON has no comments'],
  [/^['“”‘’]/, 'JSON needs straight double quotes'],
  [/^(True|False|None)\b/, 'JSON writes true, false and null'],
  [/^-?(NaN|Infinity)\b/, 'JSON has no such number'],
  [/^[，：｛｝［］\u00a0\u3000]/, 'this is a full-width sign or a no-break space'],
]

/** Where and why a text is not JSON. `JSON.parse` often gives no position. */
export function jsonProblem(text: string): { line: number; message: string } {
  let first: { line: number; offset: number; code: string } | undefined
  try {
    const onError = (error: number, offset: number, _length: number, line: number): never => {
      first = { line: line + 1, offset, code: printParseErrorCode(error) }
      throw first
    }
    visit(text, { onError }, { disallowComments: true })
  } catch {
    // Thrown to stop at the first error, or by nesting without end.
  }
  if (!first) return { line: 1, message: 'This is neither a JSON object nor a list.' }
  const rest = text.slice(first.offset, first.offset + 80)
  const cause =
    /^[\]}]/.test(rest) && text.slice(0, first.offset).trimEnd().endsWith(',')
      ? 'no comma may follow the last item'
      : (CAUSES.find(([pattern]) => pattern.test(rest))?.[1] ?? first.code.replace(/\B[A-Z]/g, ' $&').toLowerCase())
  const place = rest.trim() && ` at \`${clip(rest.split(/[\r\n]/)[0]!, 30)}\``
  return { line: first.line, message: `This is not valid JSON${place}: ${cause}.` }
}
