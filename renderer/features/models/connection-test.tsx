import { PlugZap } from 'lucide-react'
import type { ReactElement } from 'react'
import type { ModelSettings } from '#shared/format/settings'
import { call } from '../../state/engine'
import { Button } from '../../ui/button'
import { Notice } from '../../ui/notice'
import { STATUSES } from '../../ui/status'
import { Prose } from '../../ui/text'
import { useRequest } from '../secrets/request'

const MARKS = { pass: STATUSES.pass, warn: { ...STATUSES.error, title: 'Warning' }, fail: STATUSES.fail }

function scrollIntoView(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' })
}

export function ConnectionTest({ model, disabled }: { model: ModelSettings; disabled?: boolean }): ReactElement {
  const test = useRequest(model, () => call('models.test', { model }))
  return (
    <div className="stack">
      <div className="row">
        <Button {...test.button} icon={PlugZap} disabled={disabled}>
          Test connection
        </Button>
        {test.button.isPending ? (
          <Button variant="ghost" onClick={() => call('job.stop', {})}>
            Stop
          </Button>
        ) : (
          <span className="muted small">Two short requests: a tool call, then its result.</span>
        )}
      </div>
      {test.error && <Notice tone="danger">{test.error}</Notice>}
      {test.data && (
        <div
          ref={scrollIntoView}
          className="card stack connection-checks"
          role="status"
          aria-label="Result of the test"
        >
          {test.data.map(({ status, title, detail }) => {
            const { icon: Icon, tone, title: mark } = MARKS[status]
            return (
              <div key={title} className="row top">
                <Icon className="toned" data-tone={tone} role="img" aria-label={mark} />
                <p className="grow">
                  {title} <span className="muted small">{detail && <Prose text={detail} />}</span>
                </p>
              </div>
            )
          })}
        </div>
      )}
    </div>
  )
}
