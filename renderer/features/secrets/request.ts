import { useState } from 'react'
import { messageOf } from '#shared/errors'
import { toJson } from '#shared/json-text'
import { secretsStored } from './secret-input'

export interface Request<T> {
  data?: T
  error?: string
  isPending?: boolean
  send: () => Promise<void>
}

/** A question to a server, asked only when the user says so. The answer is dropped once `subject` changes. */
export function useRequest<T>(subject: unknown, ask: () => Promise<T>): Request<T> {
  const key = toJson(subject)
  const [state, setState] = useState<Omit<Request<T>, 'send'> & { key?: string }>({})
  const send = async (): Promise<void> => {
    const pending = { key, isPending: true }
    setState(pending)
    const outcome = await secretsStored()
      .then(ask)
      .then(
        (data) => ({ data }),
        (error: unknown) => ({ error: messageOf(error) }),
      )
    setState((current) => (current === pending ? { key, ...outcome } : current))
  }
  return { ...(state.key === key && state), send }
}
