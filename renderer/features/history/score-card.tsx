import type { ReactElement } from 'react'
import { columnLabel } from '#shared/history/column'
import { figuresOf, formatPassRate } from '#shared/history/phrases'
import type { ColumnStatistics } from '#shared/history/statistics'
import { count, formatNumber } from '#shared/text'
import { SummaryBar } from '../../ui/status'
import { Badge } from '../../ui/text'

export function ScoreCard({ column }: { column: ColumnStatistics }): ReactElement {
  const { passed, failed, errored, skipped } = column.trials
  return (
    <section className="card stack" aria-label={`Figures of ${columnLabel(column)}`}>
      <div className="row wrap run-score">
        <strong>{formatPassRate(column.trials)}</strong>
        <span className="grow muted">
          {formatNumber(passed)} of {count(passed + failed, 'trial')} passed
        </span>
        {errored > 0 && <Badge tone="warning">{count(errored, 'error')}</Badge>}
        {skipped > 0 && <Badge>{skipped} skipped</Badge>}
        <h2 className="ellipsis">{columnLabel(column)}</h2>
      </div>
      <SummaryBar summary={column.trials} />
      <dl className="run-figures">
        {figuresOf(column).map(([title, value]) => (
          <div key={title}>
            <dt className="muted small">{title}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
    </section>
  )
}
