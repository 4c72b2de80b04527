// A string in YAML, in the style of the one that it replaces wherever that style can hold it.
import { parseDocument } from 'yaml'
import { parseJson } from '#shared/json'
import { scriptQuoting } from '../javascript/quoting'
import { reflow, type Layout } from '../text/reflow'
import { lineBefore, lineEndOf, type Range, type SourceFile } from '../text/splices'

interface ScalarPlace {
  /** That of its key. */
  column: number
  isInFlow: boolean | undefined
  /** What follows it on its last line, such as a comment. */
  rest?: string
  old?: Range & { value: string }
}

const { quote, encode: inDoubleQuotes } = scriptQuoting('"')
const NEEDS_ESCAPE = /(?![\n\t])[\p{Cc}\p{Cs}\u2028\u2029\ufeff]/u

export function yamlScalar(file: SourceFile, text: string, place: ScalarPlace): string {
  const margin = ' '.repeat(place.column + 2)
  const block = `|${chompingOf(text)}${`\n${text.replace(/\n$/, '')}`.replace(/\n(?=.)/g, `\n${margin}`)}`
  const styles = [
    ...(place.old ? [likeOld(file, text, place.old, margin)] : []),
    ...(text.trim().includes('\n') ? [block] : [text, `'${text.replaceAll("'", "''")}'`]),
  ]
  const chosen = NEEDS_ESCAPE.test(text) ? undefined : styles.find((scalar) => readsAs(scalar, place, text))
  return (chosen ?? quote(text)).replace(/\r?\n/g, lineEndOf(file))
}

function chompingOf(text: string): string {
  return text.endsWith('\n') ? '' : '-'
}

/** The user's other tools may read YAML 1.1, where `no` is not text. */
function readsAs(scalar: string, { column, isInFlow, rest = '' }: ScalarPlace, text: string): boolean {
  const source = isInFlow ? `{ key: ${scalar} }` : `${' '.repeat(column)}key: ${scalar}${rest}\n`
  return (['1.1', '1.2'] as const).every((version) => {
    const document = parseDocument(source, { version, logLevel: 'silent' })
    return document.errors.length === 0 && document.get('key') === text
  })
}

function likeOld(file: SourceFile, text: string, old: Range & { value: string }, defaultMargin: string): string {
  const source = file.text.slice(old.start, old.end)
  const [, header = '', mark = ''] = /^(?:([|>].*\r?\n\s*)|(['"]))?/.exec(source)!
  const body = source.slice(header.length + mark.length, source.length - mark.length)
  const margin = /\n([ \t]+)\S/.exec(source)?.[1] ?? defaultMargin
  const decode = (raw: string): string =>
    mark === '"' ? String(parseJson(`"${raw}"`) ?? raw) : mark ? raw.replaceAll("''", "'") : raw
  const encode = (part: string): string => {
    if (mark === '"') return inDoubleQuotes(part)
    // Every style but `|` folds one line end into a space.
    const lines = header.startsWith('|') ? part : part.replace(/\n+/g, '$&\n')
    return (mark ? lines.replaceAll("'", "''") : lines).replace(/\n(?=.)/g, `\n${margin}`)
  }
  const layout: Layout = {
    lines: body.split(/\s*\n\s*/).map((raw) => ({ raw, value: decode(raw) })),
    joints: body.match(/\s*\n\s*/g) ?? [],
    firstColumn: header ? 0 : Math.max(lineBefore(file, old.start).length - margin.length, 0),
    encode,
  }
  if (!header) return mark + reflow(layout, old.value, text) + mark
  const chomped = header.replace(/^(.\d?)[+-]?/, `$1${chompingOf(text)}`)
  return chomped + reflow(layout, old.value, text.replace(/\n$/, ''))
}
