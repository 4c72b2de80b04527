import './word-diff.css'
import type { ReactElement } from 'react'
import { diffWords } from '#shared/language/word-diff'

const TAGS = { same: 'span', added: 'ins', removed: 'del' } as const

/** One text, with the words that went struck through and those that came marked. */
export function WordDiff({ before, after }: { before: string; after: string }): ReactElement {
  return (
    <p className="word-diff">
      {diffWords(before, after).map(({ text, state }, index) => {
        const Tag = TAGS[state]
        return <Tag key={index}>{text}</Tag>
      })}
    </p>
  )
}
