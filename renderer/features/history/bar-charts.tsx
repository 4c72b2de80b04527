import type { ReactElement } from 'react'
import { CAUSES, LAYER_TITLES } from '#shared/runs/causes'
import { sum } from '#shared/numbers'
import { count, formatNumber } from '#shared/text'
import type { Tone } from '../../ui/text'
import type { ColumnProps } from './trials-dialog'

/** Conversations with this many calls or more share a bar. */
const MANY_CALLS = 6

function Bar({ amount, whole, tone }: { amount: number; whole: number; tone: Tone }): ReactElement {
  return (
    <>
      <span className="run-bar-track" data-tone={tone}>
        {amount > 0 && <span style={{ width: `${(100 * amount) / whole}%` }} />}
      </span>
      <span className="run-bar-amount">{formatNumber(amount)}</span>
    </>
  )
}

export function CausesChart({ column, select }: ColumnProps): ReactElement {
  if (column.causes.length === 0) return <p className="muted">No trial failed.</p>
  return (
    <div className="run-bars">
      {column.causes.map(({ cause, trials }) => {
        const { title, layer } = CAUSES[cause]
        return (
          <button key={cause} type="button" onClick={() => select({ title, column, filter: { cause } })}>
            <span className="ellipsis" title={`${LAYER_TITLES[layer]}: ${title}`}>
              {title}
            </span>
            <Bar amount={trials} whole={column.trials.trials} tone="danger" />
          </button>
        )
      })}
    </div>
  )
}

export function CallsChart({ column: { callCounts, trials } }: ColumnProps): ReactElement {
  if (callCounts.length === 0) return <p className="muted">No model was asked.</p>
  const many = sum(callCounts.slice(MANY_CALLS))
  const bars = [...callCounts.slice(0, MANY_CALLS), ...(many > 0 ? [many] : [])]
  return (
    <div className="run-bars">
      {bars.map((amount, calls) => (
        <div key={calls}>
          <span>{calls === 0 ? 'No call' : calls === MANY_CALLS ? `${calls} or more` : count(calls, 'call')}</span>
          <Bar amount={amount} whole={trials.trials} tone="accent" />
        </div>
      ))}
    </div>
  )
}
