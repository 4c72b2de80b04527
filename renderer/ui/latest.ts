import { useLayoutEffect, useRef, type RefObject } from 'react'

/** A ref that always holds the latest value, for listeners that are set up once. */
export function useLatest<T>(value: T): RefObject<T> {
  const ref = useRef(value)
  useLayoutEffect(() => void (ref.current = value))
  return ref
}
