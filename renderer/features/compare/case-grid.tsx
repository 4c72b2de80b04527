import './case-grid.css'
import { ArrowDown, ArrowUp, CircleCheck, CircleX, Contrast as HalfCircle } from 'lucide-react'
import { useMemo, useState, type ReactElement } from 'react'
import { rateOf, type Comparison } from '#shared/compare/comparison'
import { buildGrid, type GridCell } from '#shared/compare/grid'
import { formatScore } from '#shared/compare/phrases'
import { modelLabel } from '#shared/format/settings'
import { own } from '#shared/json'
import { useQuery } from '../../state/query'
import { Section } from '../../ui/page'
import { Segmented } from '../../ui/tabs'
import { useVirtualList } from '../../ui/virtual-list'
import { showPair } from './pair-dialog'

const ROW_HEIGHT = 30

export function CaseGrid({ runId, comparisons }: { runId: number; comparisons: Comparison[] }): ReactElement {
  const { columns, rows: all } = useMemo(() => buildGrid(comparisons), [comparisons])
  const changed = all.filter((row) => row.cells.some((cell) => cell.change !== 0))
  const requests = useQuery('compare.requests', { runId }).data
  const [view, setView] = useState('all')
  const rows = view === 'all' ? all : changed
  const [list, scroller] = useVirtualList(rows.length, ROW_HEIGHT, 12)
  const hasModels = new Set(columns.map(({ contrast }) => contrast.model)).size > 1
  const views = [
    { value: 'all', label: `All ${all.length}` },
    { value: 'changed', label: `Changed ${changed.length}` },
  ]
  return (
    <Section
      title="Case by case"
      hint="How many repeats passed, with the largest losses first. Open a cell to see both diffs side by side."
      actions={<Segmented label="Cases shown" value={view} options={views} onChange={setView} />}
    >
      <div
        ref={scroller}
        className="case-grid"
        role="table"
        aria-label="Case by variant"
        aria-rowcount={rows.length + 1}
      >
        <div role="row" className="case-grid-head">
          <span role="columnheader">Case</span>
          {columns.map(({ variant, contrast }, index) => (
            <span key={index} role="columnheader" className="ellipsis" title={variant}>
              {variant}
              {hasModels && <small>{modelLabel(contrast.model)}</small>}
            </span>
          ))}
          <span role="columnheader">Request</span>
        </div>
        <div role="rowgroup" style={{ height: list.getTotalSize() }}>
          {list.getVirtualItems().map(({ index, start }) => {
            const row = rows[index]!
            return (
              <div key={row.case} role="row" aria-rowindex={index + 2} style={{ top: start, height: ROW_HEIGHT }}>
                <span role="rowheader" className="ellipsis" title={row.case}>
                  {row.case}
                </span>
                {columns.map(({ variant, contrast }, column) => (
                  <span key={column} role="cell">
                    <Cell
                      {...row.cells[column]!}
                      label={`${row.case}, ${variant}`}
                      onClick={() => void showPair(runId, row.case, contrast)}
                    />
                  </span>
                ))}
                <span role="cell" className="ellipsis muted">
                  {own(requests, row.case)}
                </span>
              </div>
            )
          })}
        </div>
      </div>
    </Section>
  )
}

function Cell({
  score,
  change,
  isLeftOut,
  label,
  onClick,
}: GridCell & { label: string; onClick: () => void }): ReactElement {
  if (!score)
    return isLeftOut ? (
      <button type="button" className="case-cell toned" data-tone="warning" onClick={onClick}>
        left out
      </button>
    ) : (
      <span className="case-cell muted">not run</span>
    )
  const rate = rateOf(score)
  const [Icon, tone] =
    rate === 1 ? [CircleCheck, 'success'] : rate === 0 ? [CircleX, 'danger'] : [HalfCircle, 'warning']
  const [Arrow, direction, changeTone] = change > 0 ? [ArrowUp, 'better', 'success'] : [ArrowDown, 'worse', 'danger']
  return (
    <button
      type="button"
      className="case-cell"
      data-tone={change === 0 ? undefined : changeTone}
      data-changed={change !== 0 || undefined}
      aria-label={`${label}: ${formatScore(score)}${change === 0 ? '' : `, ${direction}`}`}
      onClick={onClick}
    >
      <Icon className="toned" data-tone={tone} aria-hidden />
      <span className="grow">{formatScore(score)}</span>
      {change !== 0 && <Arrow className="toned" aria-hidden />}
    </button>
  )
}
