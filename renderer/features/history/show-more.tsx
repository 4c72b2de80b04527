import { useState, type ReactNode } from 'react'
import { formatNumber } from '#shared/text'
import { Button } from '../../ui/button'

/** The start of a list that may be very long, and the button that shows more of it. */
export function useShowMore<T>(items: T[], step: number): [shown: T[], button: ReactNode] {
  const [most, setMost] = useState(step)
  const hidden = items.length - most
  const button = hidden > 0 && (
    <div>
      <Button variant="link" onClick={() => setMost(2 * most)}>
        Show more ({formatNumber(hidden)} left)
      </Button>
    </div>
  )
  return [items.slice(0, most), button]
}
