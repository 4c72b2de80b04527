// Lays a new text out as the old one was. Lines that did not change stay as they are, and the rest is wrapped like them.
import { escapeRegExp } from '#shared/text'

const LEAST_WIDTH = 60
const WIDE = String.raw`\u2e80-\u9fff\uac00-\ud7af\uff00-\uff60`
/** Chinese has no spaces, and may break before any character but punctuation. */
const IN_CHINESE = String.raw`(?<=[${WIDE}])(?=\p{sc=Han})`

export interface Layout {
  /** Each line as the file has it, and what it says. */
  lines: { raw: string; value: string }[]
  /** What the file has between the lines. */
  joints: string[]
  /** Set where each line is a literal of its own, so that any joint may be used again. */
  isList?: boolean
  /** How much further right than the others the first line starts. */
  firstColumn?: number
  encode(text: string): string
}

/** What each joint stands for in `text`: nothing, a space or line ends. Undefined where the lines are not found in it. */
export function separatorsIn(text: string, lines: Layout['lines']): string[] | undefined {
  const separators: string[] = []
  let cursor = 0
  for (const { value } of lines) {
    const at = text.indexOf(value, cursor)
    if (at < 0) return undefined
    separators.push(text.slice(cursor, at))
    cursor = at + value.length
  }
  return separators.slice(1)
}

export function reflow(
  layout: Layout,
  before: string,
  after: string,
  separators = separatorsIn(before, layout.lines),
): string {
  const { lines, joints, isList, firstColumn = 0, encode } = layout
  if (!separators) return encode(after)
  const soft = joints.findIndex((joint, index) =>
    isList ? joint.includes('\n') : joint.split('\n').length === 2 && ['', ' '].includes(separators[index]!),
  )
  const width = Math.max(LEAST_WIDTH, ...lines.map(({ value }, index) => widthOf(value) + (index ? 0 : firstColumn)))
  const leadsWithSpace = lines.length > 1 && lines.slice(1).every(({ value }) => value.startsWith(' '))
  const write = (text: string, column: number): string =>
    lines.find(({ value }) => value === text)?.raw ??
    (soft < 0 ? [text] : wrap(text, { width, column, separator: separators[soft]!, leadsWithSpace }))
      .map(encode)
      .join(joints[soft])

  let [written, cursor] = ['', 0]
  for (const [index, joint] of joints.entries()) {
    const at = placeOfJoint(after, cursor, lines[index]!.value, separators[index]!, lines[index + 1]!.value)
    if (at === undefined) continue
    written += write(after.slice(cursor, at), cursor ? 0 : firstColumn) + joint
    cursor = at + separators[index]!.length
  }
  return written + write(after.slice(cursor), cursor ? 0 : firstColumn)
}

/** A joint stays where the line before it or the line after it has stayed. */
function placeOfJoint(text: string, from: number, left: string, separator: string, right: string): number | undefined {
  const isSpace = (character = ''): boolean => /\s/.test(character)
  const sides = [
    [left, right],
    [left, ''],
    ['', right],
  ] as const
  return sides
    .flatMap(([start, end]) => {
      const found = start + end === '' ? -1 : text.indexOf(start + separator + end, from)
      return found < 0 ? [] : found + start.length
    })
    .find((at) => {
      const next = text[at + separator.length]
      if (at === from || next === undefined) return false
      const isLikeOld = isSpace(text[at - 1]) === isSpace(left.at(-1)) && isSpace(next) === isSpace(right[0])
      return isLikeOld || (separator === '\n' && (left === '' || right === ''))
    })
}

interface Wrapping {
  width: number
  /** What a break stands for, and so is left out of the lines. */
  separator: string
  column?: number
  leadsWithSpace?: boolean
}

export function wrap(text: string, { width, separator, column = 0, leadsWithSpace }: Wrapping): string[] {
  if (separator.includes('\n')) return text.split(separator)
  const atSpace = leadsWithSpace ? String.raw`(?<=\S)(?= )` : String.raw`(?<= )(?=\S)`
  const breaks = separator
    ? String.raw`(?<=\S)${escapeRegExp(separator)}(?=\S)`
    : String.raw`${atSpace}|(?<=\n)(?!\n)|${IN_CHINESE}`
  const [first = '', ...words] = text.split(new RegExp(breaks, 'u'))
  const lines = [first]
  for (const word of words) {
    const line = lines.at(-1)!
    const start = lines.length === 1 && !line.includes('\n') ? column : 0
    const needed = start + widthOf(line.split('\n').at(-1)! + separator + word.split('\n')[0]!)
    if (line.endsWith('\n') || needed > width) lines.push(word)
    else lines[lines.length - 1] = line + separator + word
  }
  return lines
}

function widthOf(text: string): number {
  return text.length + (text.match(new RegExp(`[${WIDE}]`, 'g'))?.length ?? 0)
}
