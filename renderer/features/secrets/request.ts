import { useState } from 'react'
import { messageOf } from '#shared/errors'
import { toJson } from '#shared/json-text'
import type { ButtonProps } from '../../ui/button'
import { focusInvalidField } from '../../ui/focus'
import { useLatest } from '../../ui/latest'
import { secretsStored } from './secret-input'

export interface Request<T> {
  data?: T
  error?: string
  /** For the button that asks. Nothing is asked while a field near it shows text that was not taken. */
  button: Pick<ButtonProps, 'isPending' | 'onClick'>
}

/** A question to a server, asked only when the user says so. The answer is dropped once `subject` changes. */
export function useRequest<T>(subject: unknown, ask: () => Promise<T>): Request<T> {
  const key = toJson(subject)
  const [state, setState] = useState<Omit<Request<T>, 'button'> & { key?: string; isPending?: boolean }>({})
  // Storing a key may name its variable, and so change the subject.
  const latest = useLatest({ key, ask })
  const send = async (button: Element): Promise<void> => {
    if (focusInvalidField(button)) return setState({})
    await secretsStored()
    await new Promise((rendered) => setTimeout(rendered))
    const { key, ask } = latest.current
    const pending = { key, isPending: true }
    setState(pending)
    const outcome = await ask().then(
      (data) => ({ data }),
      (error: unknown) => ({ error: messageOf(error) }),
    )
    setState((current) => (current === pending ? { key, ...outcome } : current))
  }
  const { data, error, isPending }: typeof state = state.key === key ? state : {}
  return { data, error, button: { isPending, onClick: ({ currentTarget }) => isPending || send(currentTarget) } }
}
