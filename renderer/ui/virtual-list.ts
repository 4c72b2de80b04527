import { useVirtualizer, type Virtualizer } from '@tanstack/react-virtual'
import { useRef, type RefObject } from 'react'

/** For a list of which only the rows in view are drawn. The ref goes on the element that scrolls. */
export function useVirtualList(
  count: number,
  rowHeight: number,
  overscan = 6,
): [Virtualizer<HTMLDivElement, Element>, RefObject<HTMLDivElement | null>] {
  const scroller = useRef<HTMLDivElement>(null)
  const list = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan,
  })
  return [list, scroller]
}
