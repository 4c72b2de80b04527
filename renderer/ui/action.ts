import { useState } from 'react'
import { messageOf } from '#shared/errors'

type Progress = { isPending?: boolean; error?: string }

/** Like `attempt`, for a form that shows by itself that it is at work, or why it failed. */
export function useAction<Args extends unknown[]>(
  action: (...args: Args) => Promise<unknown>,
): [run: (...args: Args) => Promise<void>, Progress] {
  const [progress, setProgress] = useState<Progress>({})
  const run = (...args: Args): Promise<void> => {
    setProgress({ isPending: true })
    return action(...args).then(
      () => setProgress({}),
      (error: unknown) => setProgress({ error: messageOf(error) }),
    )
  }
  return [run, progress]
}
