import { diffArrays } from 'diff'

/** Past this many edits the whole text counts as replaced, which is quick and reads no worse. */
const MOST_EDITS = 400

interface Part {
  text: string
  state: 'same' | 'added' | 'removed'
}

/** By the language's own words, since Chinese puts no spaces between them. */
export function diffWords(before: string, after: string): Part[] {
  const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' })
  const wordsOf = (text: string): string[] => Array.from(segmenter.segment(text), ({ segment }) => segment)
  const parts = diffArrays(wordsOf(before), wordsOf(after), { maxEditLength: MOST_EDITS })
  if (!parts)
    return [
      { text: before, state: 'removed' },
      { text: after, state: 'added' },
    ]
  return parts.map(({ value, added, removed }) => ({
    text: value.join(''),
    state: added ? 'added' : removed ? 'removed' : 'same',
  }))
}
