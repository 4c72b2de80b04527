import { Circle, CircleCheck, CircleMinus, CircleX, TriangleAlert, type LucideIcon } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Status, Summary } from '#shared/runs/trial'
import type { Tone } from './text'

export const STATUSES: Record<Status | 'none', { icon: LucideIcon; tone: Tone; title: string }> = {
  pass: { icon: CircleCheck, tone: 'success', title: 'Passed' },
  fail: { icon: CircleX, tone: 'danger', title: 'Failed' },
  error: { icon: TriangleAlert, tone: 'warning', title: 'Endpoint error' },
  skipped: { icon: CircleMinus, tone: 'neutral', title: 'Skipped' },
  none: { icon: Circle, tone: 'neutral', title: 'Not run' },
}

/** A stale result has a broken outline. */
export function StatusIcon({ status, isStale }: { status: Status | undefined; isStale?: boolean }): ReactElement {
  const { icon: Icon, tone, title } = STATUSES[status ?? 'none']
  const label = isStale ? `${title}, stale` : title
  return (
    <span
      className="status-icon"
      role="img"
      aria-label={label}
      title={label}
      data-tone={tone}
      data-status={status ?? 'none'}
      data-stale={isStale || undefined}
    >
      <Icon aria-hidden />
    </span>
  )
}

/** Passes, failures and errors as shares of `total`. The figures belong beside it, as text. */
export function SummaryBar({ summary, total = summary.trials }: { summary: Summary; total?: number }): ReactElement {
  const parts = { success: summary.passed, danger: summary.failed, warning: summary.errored }
  return (
    <div className="summary-bar" aria-hidden>
      {Object.entries(parts).map(
        ([tone, amount]) =>
          amount > 0 && <span key={tone} data-tone={tone} style={{ width: `${(100 * amount) / total}%` }} />,
      )}
    </div>
  )
}
