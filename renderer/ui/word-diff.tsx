import './word-diff.css'
import type { ReactElement } from 'react'
import { diffWords } from '#shared/language/word-diff'
import { Prose } from './text'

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

interface TextChange {
  /** Which text it is. Names stand in backticks. */
  part: string
  before: string
  after: string
  isCode?: boolean
}

export function ChangeList({ changes }: { changes: TextChange[] }): ReactElement {
  return (
    <dl className="list-box change-list">
      {changes.map(({ part, isCode, ...sides }) => (
        <div key={part}>
          <dt className="muted small">
            <Prose text={part} />
          </dt>
          <dd className={isCode ? 'mono' : undefined}>
            <WordDiff {...sides} />
          </dd>
        </div>
      ))}
    </dl>
  )
}
