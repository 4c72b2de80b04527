import { Copy } from 'lucide-react'
import { Fragment, type ReactElement } from 'react'
import { parseJson } from '#shared/json'
import { toJson } from '#shared/json-text'
import type { Exchange } from '#shared/runs/transcript'
import { clip } from '#shared/text'
import { IconButton } from '../../ui/button'
import { copyText } from '../../ui/toast'

const LONGEST_TEXT = 100_000

/** What went over the wire, indented for reading. Copy gives the exact text. */
export function Exchanges({ exchanges }: { exchanges: Exchange[] }): ReactElement {
  return (
    <div className="stack tight">
      {exchanges.length === 0 && <p className="muted">No request was sent.</p>}
      {exchanges.map(({ url, request, status, response }, index) => (
        <Fragment key={index}>
          <Body title={`Request ${index + 1}`} detail={url} text={request} />
          <Body
            title={`Reply ${index + 1}`}
            detail={status === null ? 'none came' : `status ${status}`}
            text={response}
          />
        </Fragment>
      ))}
    </div>
  )
}

function Body({ title, detail, text }: { title: string; detail: string; text: string }): ReactElement {
  return (
    <>
      <div className="row small">
        <strong>{title}</strong>
        <span className="grow muted ellipsis">{detail}</span>
        <IconButton isSmall icon={Copy} label={`Copy ${title.toLowerCase()}`} onClick={() => copyText(text)} />
      </div>
      {text && (
        <pre className="code-block raw-body" tabIndex={0}>
          {clip(toJson(parseJson(text), 2) ?? text, LONGEST_TEXT)}
        </pre>
      )}
    </>
  )
}
