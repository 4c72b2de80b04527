import './overlays.css'
import { X, type LucideIcon } from 'lucide-react'
import { Dialog as Radix } from 'radix-ui'
import { useState, type ReactElement, type ReactNode } from 'react'
import { Button, IconButton } from './button'
import { focusInvalidField, restoreFocus } from './focus'
import { attempt } from './toast'

interface DialogProps {
  title: string
  size?: 'small' | 'medium' | 'wide' | 'large'
  onClose: () => void
  /** Called on Enter, and by a button of type `submit`. */
  onSubmit?: () => unknown
  /** Gives the dialog Cancel and a button that submits it. */
  submit?: { label: string; icon?: LucideIcon; isDisabled?: boolean }
  /** Stands before those two, or in their place. */
  footer?: ReactNode
  children: ReactNode
}

/** Open for as long as it is rendered. The focus starts in its first field, and returns to where it was. */
export function Dialog(props: DialogProps): ReactElement {
  const { title, size = 'small', onClose, onSubmit, submit, footer, children } = props
  const [opener] = useState(document.activeElement)
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="dialog-overlay">
          <Radix.Content
            asChild
            aria-describedby={undefined}
            onEscapeKeyDown={(event) => event.isComposing && event.preventDefault()}
            onCloseAutoFocus={() => restoreFocus(opener)}
          >
            <div className="floating dialog" data-size={size}>
              <form
                onSubmit={(event) => {
                  event.preventDefault()
                  event.stopPropagation()
                  if (!focusInvalidField(event.currentTarget)) void attempt(() => onSubmit?.())
                }}
              >
                <Radix.Title className="dialog-title ellipsis">{title}</Radix.Title>
                <div className="dialog-body stack">{children}</div>
                {(footer || submit) && (
                  <div className="dialog-footer row">
                    {footer}
                    {submit && (
                      <>
                        <Button variant="ghost" onClick={() => onClose()}>
                          Cancel
                        </Button>
                        <Button variant="primary" type="submit" icon={submit.icon} disabled={submit.isDisabled}>
                          {submit.label}
                        </Button>
                      </>
                    )}
                  </div>
                )}
                <IconButton className="dialog-close" icon={X} label="Close" onClick={onClose} />
              </form>
            </div>
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  )
}
