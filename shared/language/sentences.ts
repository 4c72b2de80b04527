/** Offsets into a text, in UTF-16 units. The end is not included. */
export type TextRange = [start: number, end: number]

export interface Sentence {
  /** A bullet's marker is part of its first sentence. White space around it is not. */
  text: string
  range: TextRange
}

const BULLET = /^[ \t]*(?:[-*+•·][ \t]+|\d{1,2}[.)][ \t]+|\d{1,2}[、）]|[(（]\d{1,2}[)）]|[一二三四五六七八九十]、)/
/** Code and quotations are matched only to be stepped over. */
const STOPS =
  /`[^`]{1,200}`|"[^"\n]{1,200}"|“[^”]{1,200}”|「[^」]{1,200}」|[。！？]+[”’」』）)]*|[.!?]{1,6}['’)\]]*(?=\s|\p{Script=Han})/gu
const ABBREVIATION = /(?:^|[^\p{L}.])(?:e\.?g|i\.e|vs|cf|approx|incl|excl|ex|mr|mrs|ms|dr|prof|st|fig)$/iu
/** These end a sentence only before a capital. */
const MAY_END = /(?:^|[^\p{L}])(?:etc|inc|ltd|no|max|min|sec|resp|\p{L}\.\p{L}|\.\.)$/iu
const INITIAL = /\p{Lu}\p{Ll}+ \p{Lu}$/u

/**
 * The sentences and bullets of a description, in English or Chinese. "e.g." and 3.14 end none.
 * Intl.Segmenter does not serve: it breaks after "e.g." before a capital, and not before a name in lower case.
 */
export function sentencesOf(text: string): Sentence[] {
  const sentences: Sentence[] = []
  const add = (from: number, to: number): void => {
    const raw = text.slice(from, to)
    const start = to - raw.trimStart().length
    if (raw.trim()) sentences.push({ text: raw.trim(), range: [start, start + raw.trim().length] })
  }
  for (const [blockStart, blockEnd] of blocksOf(text)) {
    const block = text.slice(blockStart, blockEnd)
    const markerLength = BULLET.exec(block)?.[0].length ?? 0
    let start = 0
    for (const { 0: stop, index } of block.matchAll(STOPS)) {
      const end = index + stop.length
      if (index < markerLength || !isEnd(block.slice(Math.max(0, index - 24), index), stop, block.slice(end, end + 8)))
        continue
      add(blockStart + start, blockStart + end)
      start = end
    }
    add(blockStart + start, blockEnd)
  }
  return sentences
}

function isEnd(before: string, stop: string, after: string): boolean {
  const isCapitalNext = /^\s+\p{Lu}/u.test(after)
  if (/^[`"“「]/.test(stop)) return /[.!?]["”]$/.test(stop) && isCapitalNext
  if (/^[。！？]/.test(stop)) return true
  // A question mark inside a sentence, or a bracket that closes on "etc."
  if (stop !== '.') return !/^\s+\p{Ll}/u.test(after)
  if (ABBREVIATION.test(before) && !/\d ?ms$/.test(before)) return false
  return MAY_END.test(before) ? isCapitalNext : !INITIAL.test(before)
}

/** Lines, joined where a sentence was only wrapped. */
function blocksOf(text: string): TextRange[] {
  const blocks: TextRange[] = []
  let previous = ''
  for (const { 0: line, index } of text.matchAll(/[^\n]*\n?/g)) {
    const isWrapped =
      previous.trim() !== '' &&
      !/[:：]$/.test(previous.trimEnd()) &&
      !BULLET.test(line) &&
      !/^\s*[\w-]+( \([^)]*\))?:/.test(line) &&
      (/^\s*[\p{Ll}(]/u.test(line) ||
        /([,，、]|\b(a|an|and|as|by|for|in|of|or|the|to|with|e\.g\.))$/.test(previous.trimEnd()))
    if (isWrapped) blocks.at(-1)![1] = index + line.length
    else blocks.push([index, index + line.length])
    previous = line
  }
  return blocks
}

/** The text without these of its sentences, and without the gaps that they would leave. */
export function withoutSentences(text: string, ranges: TextRange[]): string {
  return ranges
    .toSorted((left, right) => right[0] - left[0])
    .reduce((rest, [start, end]) => {
      const [head, tail] = [rest.slice(0, start), rest.slice(end)]
      const [before, after] = [head.trimEnd(), tail.trimStart()]
      if (!before || !after) return before + after
      const [leading, trailing] = [head.slice(before.length), tail.slice(0, tail.length - after.length)]
      const breaks = (gap: string): number => gap.split('\n').length
      // A bullet that keeps a second sentence keeps its marker.
      const marker = breaks(trailing) === 1 ? (BULLET.exec(rest.slice(start, end))?.[0] ?? '') : ''
      return before + (breaks(trailing) > breaks(leading) ? trailing : leading) + marker + after
    }, text)
}
