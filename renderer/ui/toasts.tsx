import { CircleAlert, CircleCheck, X } from 'lucide-react'
import type { ReactElement } from 'react'
import { Button, IconButton } from './button'
import { Prose } from './text'
import { dismiss, useToasts } from './toast'

export function Toasts(): ReactElement {
  return (
    <div className="toasts" role="status" aria-live="polite" aria-label="Messages">
      {useToasts().map((shown) => {
        const { message, tone = 'neutral', action } = shown
        const Icon = tone === 'success' ? CircleCheck : CircleAlert
        const run = (): unknown => {
          dismiss(shown)
          return action?.run()
        }
        return (
          <div key={message} className="floating row top toast" data-tone={tone}>
            {tone !== 'neutral' && <Icon aria-hidden />}
            <p className="grow">
              <Prose text={message} />
            </p>
            {action && (
              <Button isSmall onClick={run}>
                {action.label}
              </Button>
            )}
            <IconButton isSmall icon={X} label="Dismiss" onClick={() => dismiss(shown)} />
          </div>
        )
      })}
    </div>
  )
}
