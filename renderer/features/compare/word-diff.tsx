import './compare.css'
import { diffArrays } from 'diff'
import type { ReactElement } from 'react'

/** Past this many edits the whole text counts as replaced, which is quick and reads no worse. */
const MOST_EDITS = 400

const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' })
const wordsOf = (text: string): string[] => Array.from(segmenter.segment(text), ({ segment }) => segment)

/** One text, with the words that went struck through and those that came marked. */
export function WordDiff({ before, after }: { before: string; after: string }): ReactElement {
  const parts = diffArrays(wordsOf(before), wordsOf(after), { maxEditLength: MOST_EDITS })
  return (
    <p className="word-diff">
      {parts?.map(({ value, added, removed }, index) => {
        const Tag = added ? 'ins' : removed ? 'del' : 'span'
        return <Tag key={index}>{value.join('')}</Tag>
      }) ?? (
        <>
          <del>{before}</del>
          <ins>{after}</ins>
        </>
      )}
    </p>
  )
}
