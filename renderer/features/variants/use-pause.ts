import { useEffect, useState } from 'react'

const PAUSE_MS = 400

/** The value as it stood when it last stopped changing. */
export function usePause<T>(value: T): T {
  const [settled, setSettled] = useState(value)
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), PAUSE_MS)
    return () => clearTimeout(timer)
  }, [value])
  return settled
}
