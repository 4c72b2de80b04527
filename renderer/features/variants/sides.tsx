import type { ReactElement } from 'react'

/** Names the two halves of the diff editors below it. */
export function Sides({ name }: { name: string }): ReactElement {
  return (
    <div className="variant-sides muted small">
      <span>
        <strong>base</strong>, as written
      </span>
      <span className="ellipsis">
        <strong>{name}</strong>: edit this side
      </span>
    </div>
  )
}
