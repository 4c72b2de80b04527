import { useEffect, useState } from 'react'
import { messageOf } from '#shared/errors'
import type { Found } from '#shared/import/found'
import { runsCode, type ReadOptions, type Source } from '#shared/import/source'
import { call } from '../../state/engine'
import { callSaved } from '../../state/saving'

export interface Reading {
  source: Source
  options: ReadOptions
}

/** Unlike a query, it keeps the last answer while the options change, and stops a module that is still loading. */
export function useFound(reading: Reading): { found?: Found; error?: string; isCurrent: boolean } {
  const [answer, setAnswer] = useState<{ to?: Reading; found?: Found; error?: string }>({})
  useEffect(() => {
    let isAwaited = true
    const settle = (outcome: { found?: Found; error?: string }): void => {
      if (isAwaited) setAnswer(({ found }) => ({ to: reading, found, ...outcome }))
      isAwaited = false
    }
    callSaved('import.read', reading).then(
      (found) => settle({ found }),
      (error: unknown) => settle({ error: messageOf(error) }),
    )
    return () => {
      if (isAwaited && runsCode(reading.source)) void call('job.stop', {})
      isAwaited = false
    }
  }, [reading])
  return { ...answer, isCurrent: answer.to === reading }
}
