import { useEffect, useState } from 'react'
import type { Method } from '#shared/api/contract'
import { messageOf } from '#shared/errors'
import { fromJson, toJson } from '#shared/json-text'
import { call, type Input, type Output } from './engine'
import { save } from './saving'

interface Query<T> {
  data?: T
  error?: string
}

/**
 * Asks the engine, once edits are saved, and again whenever `input` or `version` changes. A null input asks nothing.
 * While a new `version` loads, the last answer stays.
 */
export function useQuery<M extends Method>(method: M, input: Input<M> | null, version?: unknown): Query<Output<M>> {
  const key = toJson(input)
  const [answer, setAnswer] = useState<Query<Output<M>> & { key?: string }>({})
  useEffect(() => {
    if (key === 'null') return
    let isCurrent = true
    save()
      .then(() => call(method, fromJson(key) as Input<M>))
      .then(
        (data) => isCurrent && setAnswer({ key, data }),
        (error: unknown) => isCurrent && setAnswer({ key, error: messageOf(error) }),
      )
    return () => void (isCurrent = false)
  }, [method, key, version])
  return answer.key === key ? answer : {}
}
