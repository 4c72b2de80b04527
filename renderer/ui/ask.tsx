import { Fragment, useState, type ReactElement, type ReactNode } from 'react'
import { create } from 'zustand'
import { Button, type ButtonVariant } from './button'
import { Dialog } from './dialog'
import { TextField } from './labelled-fields'
import { Prose } from './text'

const useDialogs = create<{ key: number; dialog: ReactElement }[]>(() => [])
let lastKey = 0

/** Shows a dialog until it calls `close`, and resolves to what it passed. */
export function showDialog<T = void>(render: (close: (answer: T) => void) => ReactElement): Promise<T> {
  return new Promise((resolve) => {
    const key = ++lastKey
    const dialog = render((answer) => {
      useDialogs.setState((open) => open.filter((other) => other.key !== key), true)
      resolve(answer)
    })
    useDialogs.setState((open) => [...open, { key, dialog }], true)
  })
}

export function Dialogs(): ReactNode {
  return useDialogs().map(({ key, dialog }) => <Fragment key={key}>{dialog}</Fragment>)
}

interface Question<Value> {
  title: string
  message: string
  choices: { value: Value; label: string; variant?: ButtonVariant }[]
}

/** Null where the user cancels. */
export function ask<Value extends string>({ title, message, choices }: Question<Value>): Promise<Value | null> {
  return showDialog((close) => {
    const footer = (
      <>
        <Button variant="ghost" onClick={() => close(null)}>
          Cancel
        </Button>
        {choices.map(({ value, label, variant }) => (
          <Button key={value} variant={variant} onClick={() => close(value)}>
            {label}
          </Button>
        ))}
      </>
    )
    return (
      <Dialog title={title} footer={footer} onClose={() => close(null)}>
        {message.split('\n').map((paragraph, index) => (
          <p key={index}>
            <Prose text={paragraph} />
          </p>
        ))}
      </Dialog>
    )
  })
}

interface TextQuestion {
  title: string
  label: string
  action: string
  initial?: string
  hint?: string
  /** Says why an answer cannot be used. */
  check?: (text: string) => string | undefined
}

export function askText(question: TextQuestion): Promise<string | null> {
  return showDialog((close) => <TextDialog {...question} close={close} />)
}

function TextDialog({
  title,
  label,
  action,
  initial = '',
  hint,
  check,
  close,
}: TextQuestion & { close: (answer: string | null) => void }): ReactElement {
  const [text, setText] = useState(initial)
  const answer = text.trim()
  const error = answer === '' ? undefined : check?.(answer)
  const submit = { label: action, isDisabled: answer === '' || error !== undefined }
  return (
    <Dialog title={title} submit={submit} onClose={() => close(null)} onSubmit={() => close(answer)}>
      <TextField label={label} hint={hint} error={error} value={text} onChange={setText} />
    </Dialog>
  )
}
