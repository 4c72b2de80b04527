// Python's string literals, read and written.
import { escapeText, literalAt, type Literal, type Quoting } from '../text/literal'
import { wrap } from '../text/reflow'
import { indentAt, lineEndOf, type Range, type SourceFile } from '../text/splices'

const TOKEN = /#.*|([a-z]*)("""|'''|"|')((?:\\[^]|(?!\2)[^\\])*)\2/gi
const ESCAPES = String.raw`\\(?:U\w{8}|u\w{4}|x\w{2}|\r\n|[\n\\'"abfnrtv0])`
const WIDTH = 80

export function pythonQuoting(prefix: string, mark: string): Quoting {
  const [isRaw, isFormatted, spansLines] = [/r/i.test(prefix), /f/i.test(prefix), mark.length === 3]
  const special = new RegExp(spansLines ? `${mark[0]}(?=${mark.slice(1)})` : mark, 'g')
  const braced = (text: string): string => (isFormatted ? text.replace(/[{}]/g, '$&$&') : text)
  const beforeClose = (raw: string): string =>
    raw.replace(new RegExp(String.raw`(?<!\\)((?:\\\\)*)${mark[0]}$`), `$1\\${mark[0]}`)
  const canHold = (text: string): boolean => {
    const rest = text.replaceAll('\\', '')
    return (
      !isRaw || (escapeText(rest, special, spansLines) === rest && !text.endsWith('\\') && !text.endsWith(mark[0]!))
    )
  }
  return {
    escapes: new RegExp(['\\r\\n', ...(isRaw ? [] : [ESCAPES]), ...(isFormatted ? ['\\{\\{|\\}\\}'] : [])].join('|')),
    spansLines,
    encode: (text) => braced(isRaw ? text : escapeText(text, special, spansLines)),
    quote: (text) => mark + beforeClose(escapeText(text, special, false)) + mark,
    beforeClose,
    canHold,
  }
}

/** The literals that make one string, which Python joins where they stand side by side. An f-string gives its fixed parts. */
export function literalsIn(file: SourceFile, { start, end }: Range): Literal[] {
  return [...file.text.slice(start, end).matchAll(TOKEN)].flatMap(
    ({ 0: token, 1: prefix = '', 2: mark, 3: body = '', index }) => {
      if (!mark) return []
      const whole = { start: start + index, end: start + index + token.length }
      const first = whole.start + prefix.length + mark.length
      const parts = /f/i.test(prefix) ? fixedParts(body) : [{ start: 0, end: body.length }]
      return parts.map((part) =>
        literalAt(
          file,
          { start: first + part.start, end: first + part.end },
          pythonQuoting(prefix, mark),
          parts.length === 1 ? whole : undefined,
        ),
      )
    },
  )
}

function fixedParts(body: string): Range[] {
  const parts = [{ start: 0, end: body.length }]
  for (let [index, depth] = [0, 0]; index < body.length; index++) {
    if (depth === 0 && /^(\{\{|\}\})/.test(body.slice(index, index + 2))) index++
    else if (body[index] === '{' && depth++ === 0) parts.at(-1)!.end = index
    else if (body[index] === '}' && --depth === 0) parts.push({ start: index + 1, end: body.length })
  }
  return parts
}

/** A new string for the line at `offset`, in the quotes that the file uses most. A long one is wrapped in brackets. */
export function newString(file: SourceFile, offset: number, text: string): string {
  const marks = Array.from(file.text.matchAll(TOKEN), ([, , mark = '']) => mark).filter(({ length }) => length === 1)
  const { quote } = pythonQuoting('', marks.filter((mark) => mark === "'").length * 2 > marks.length ? "'" : '"')
  const margin = lineEndOf(file) + indentAt(file, offset)
  const lines = wrap(text, { width: WIDTH - margin.length, separator: '' }).map(quote)
  return lines.length === 1 ? lines[0]! : `(${lines.map((line) => margin + indentStep(file) + line).join('')}${margin})`
}

export function indentStep({ text }: SourceFile): string {
  return /^(?:async def|def|class) .*:\s*\n([ \t]+)/m.exec(text)?.[1] ?? '    '
}
