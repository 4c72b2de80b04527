import { X } from 'lucide-react'
import type { ReactElement } from 'react'
import { DEFAULT_HTTP_ERRORS, failureTemplate } from '#shared/http/reply'
import { own } from '#shared/json'
import { count } from '#shared/text'
import { askText } from '../../ui/ask'
import { AddButton, IconButton } from '../../ui/button'
import { Checkbox, TextArea } from '../../ui/fields'
import { Disclosure } from '../../ui/page'
import { Hint } from '../../ui/text'
import { withEntry, type HttpFormProps } from './form'

const TITLES: Record<string, string> = { timeout: 'Time-out', empty: 'Empty result', default: 'Anything else' }

export function FailureFields({ http, effects, set }: HttpFormProps): ReactElement {
  const written = Object.keys(http.errors ?? {})
  const statuses = [...new Set(['404', '429', ...written.filter((key) => /^\d/.test(key))])].sort()
  const setMessage = (failure: string, message: string | undefined): void =>
    set('errors', withEntry(http.errors, failure, message))
  const addStatus = async (): Promise<void> => {
    const check = (text: string): string | undefined =>
      !/^[3-5](\d\d|XX)$/.test(text)
        ? 'Must be from 300 to 599, or a range such as 4XX.'
        : statuses.includes(text)
          ? 'It has a message.'
          : undefined
    const status = await askText({ title: 'A message for another status', label: 'Status', action: 'Add', check })
    if (status !== null) setMessage(status, failureTemplate({ http, effects }, status))
  }
  return (
    <Disclosure
      title="Failures"
      detail={written.length > 0 ? `${count(written.length, 'message')} of your own` : 'the standard messages'}
    >
      <Hint text="The model gets the message as the result. It may hold `{{status}}`, `{{args.KEY}}`, `{{retryAfter}}`, and the reply as `{{body}}` or `{{body.FIELD}}`." />
      <Checkbox
        label="Add the service’s own error text and Retry-After"
        value={http.serviceErrors}
        onChange={(isOn) => set('serviceErrors', isOn || undefined)}
      />
      {['timeout', ...statuses, 'empty', 'default'].map((failure) => {
        const title = TITLES[failure] ?? `Status ${failure}`
        const isStandard = failure in DEFAULT_HTTP_ERRORS
        return (
          <div key={failure} className="row top tight">
            <span className="http-label">{title}</span>
            <TextArea
              aria-label={`Message for: ${title}`}
              placeholder={failureTemplate({ http, effects }, failure)}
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
