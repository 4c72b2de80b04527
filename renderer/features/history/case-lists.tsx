import { useMemo, type ReactElement } from 'react'
import { columnLabel } from '#shared/history/column'
import { isFlaky, type CaseOutcome, type ColumnStatistics } from '#shared/history/statistics'
import { CAUSES } from '#shared/runs/causes'
import { StatusIcon, SummaryBar } from '../../ui/status'
import { Table } from '../../ui/table'
import { Badge } from '../../ui/text'
import { useShowMore } from './show-more'
import type { ColumnProps } from './trials-dialog'

const FIRST_FLAKY = 10
const FIRST_CASES = 30

const scoreOf = ({ summary }: CaseOutcome): string => `${summary.passed}/${summary.passed + summary.failed}`

export function FlakyCases({ column, select }: ColumnProps): ReactElement {
  const [flaky, showMore] = useShowMore(column.cases.filter(isFlaky), FIRST_FLAKY)
  if (flaky.length === 0) return <p className="muted">The repeats of every case agreed.</p>
  return (
    <>
      <div className="run-bars run-flaky">
        {flaky.map((outcome) => (
          <button
            key={outcome.case}
            type="button"
            onClick={() => select({ title: outcome.case, column, filter: { case: outcome.case } })}
          >
            <span className="ellipsis">{outcome.case}</span>
            <SummaryBar summary={outcome.summary} />
            <span className="run-bar-amount">{scoreOf(outcome)} passed</span>
          </button>
        ))}
      </div>
      {showMore}
    </>
  )
}

/** How a case went, as a button that opens its trials. */
export function OutcomeButton({ outcome, onClick }: { outcome: CaseOutcome; onClick: () => void }): ReactElement {
  return (
    <button type="button" className="row run-outcome" title={`Open the trials of ${outcome.case}`} onClick={onClick}>
      <StatusIcon status={outcome.status} />
      {outcome.summary.trials > 1 && <span className="muted small">{scoreOf(outcome)}</span>}
      {outcome.cause && <Badge tone="danger">{CAUSES[outcome.cause].title}</Badge>}
    </button>
  )
}

/** A row for each case, those that went wrong first. */
function rowsOf(columns: ColumnStatistics[]): [id: string, outcomes: (CaseOutcome | undefined)[]][] {
  const rows = new Map<string, (CaseOutcome | undefined)[]>()
  for (const [index, { cases }] of columns.entries()) {
    for (const outcome of cases)
      rows.set(outcome.case, (rows.get(outcome.case) ?? columns.map(() => undefined)).with(index, outcome))
  }
  const isSound = (outcomes: (CaseOutcome | undefined)[]): boolean =>
    outcomes.every((outcome) => outcome?.status !== 'fail' && outcome?.status !== 'error')
  return [...rows].sort(([, left], [, right]) => Number(isSound(left)) - Number(isSound(right)))
}

export function CasesTable({ columns, select }: Omit<ColumnProps, 'column'>): ReactElement {
  const [rows, showMore] = useShowMore(
    useMemo(() => rowsOf(columns), [columns]),
    FIRST_CASES,
  )
  if (rows.length === 0) return <p className="muted">No trial has ended.</p>
  return (
    <>
      <Table className="run-table run-cases" headings={['Case', ...columns.map(columnLabel)]}>
        {rows.map(([id, outcomes]) => (
          <tr key={id}>
            <th scope="row">{id}</th>
            {outcomes.map((outcome, index) => (
              <td key={index}>
                {outcome && (
                  <OutcomeButton
                    outcome={outcome}
                    onClick={() => select({ title: id, column: columns[index]!, filter: { case: id } })}
                  />
                )}
              </td>
            ))}
          </tr>
        ))}
      </Table>
      {showMore}
    </>
  )
}
