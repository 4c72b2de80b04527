import { X } from 'lucide-react'
import type { ReactElement } from 'react'
import { DEFAULT_HTTP_ERRORS, failureTemplate } from '#shared/http/reply'
import { own } from '#shared/json'
import { count } from '#shared/text'
import { askText } from '../../ui/ask'
import { AddButton, IconButton } from '../../ui/button'
import { TextArea } from '../../ui/fields'
import { Disclosure } from '../../ui/page'
import { Prose } from '../../ui/text'
import { withEntry, type HttpFormProps } from './form'

const TITLES: Record<string, string> = { timeout: 'Time-out', empty: 'Empty result', default: 'Anything else' }

export function FailureFields({ http, set }: HttpFormProps): ReactElement {
  const written = Object.keys(http.errors ?? {})
  const statuses = [...new Set(['404', '429', ...written.filter((key) => /^\d/.test(key))])].sort()
  const setMessage = (failure: string, message: string | undefined): void =>
    set('errors', withEntry(http.errors, failure, message))
  const addStatus = async (): Promise<void> => {
    const check = (text: string): string | undefined =>
      !/^[3-5]\d\d$/.test(text) ? 'Must be from 300 to 599.' : statuses.includes(text) ? 'It has a message.' : undefined
    const status = await askText({ title: 'A message for another status', label: 'Status', action: 'Add', check })
    if (status !== null) setMessage(status, failureTemplate(http, status))
  }
  return (
    <Disclosure
      title="Failures"
      detail={written.length > 0 ? `${count(written.length, 'message')} of your own` : 'the standard messages'}
    >
      <p className="muted small">
        <Prose text="The model gets the message as the result. It may hold `{{status}}` and `{{args.KEY}}`." />
      </p>
      {['timeout', ...statuses, 'empty', 'default'].map((failure) => {
        const title = TITLES[failure] ?? `Status ${failure}`
        const isStandard = failure in DEFAULT_HTTP_ERRORS
        return (
          <div key={failure} className="row top tight">
            <span className="http-label">{title}</span>
            <TextArea
              aria-label={`Message for: ${title}`}
              placeholder={failureTemplate(http, failure)}
              value={own(http.errors, failure) ?? ''}
              onChange={(text) => setMessage(failure, text === '' && isStandard ? undefined : text)}
            />
            {!isStandard && (
              <IconButton icon={X} label={`Remove ${failure}`} onClick={() => setMessage(failure, undefined)} />
            )}
          </div>
        )
      })}
      <div className="row">
        <AddButton onClick={addStatus}>Add a status</AddButton>
      </div>
    </Disclosure>
  )
}
