import type { CSSProperties, ReactElement } from 'react'
import { rankExpected } from '#shared/history/confusion'
import { sum } from '#shared/numbers'
import { count, formatNumber } from '#shared/text'
import { useShowMore } from './show-more'
import type { ColumnProps } from './trials-dialog'

const FIRST_ROWS = 12
/** With more columns than this, their names stand on end. */
const MOST_LEVEL_NAMES = 6

const nameOf = (tool: string | null): string => tool ?? 'no call'

/** `columns` are all of the run's, which share their axes so that they can be read against each other. */
export function ConfusionMatrix({ column, columns, select }: ColumnProps): ReactElement {
  const cells = columns.flatMap(({ confusion }) => confusion)
  const [due, showMore] = useShowMore(rankExpected(cells), FIRST_ROWS)
  if (column.confusion.length === 0) return <p className="muted">No judged case lists its calls.</p>
  // Across in the same order as down, which puts the right choices on the diagonal.
  const tools = [
    ...new Set([...due, ...cells.flatMap(({ expected, chosen }) => (due.includes(expected) ? chosen : []))]),
  ]
  const rows = due.map((expected) => {
    const ofRow = column.confusion.filter((cell) => cell.expected === expected)
    const total = sum(ofRow.map(({ trials }) => trials))
    return { expected, total, counts: new Map(ofRow.map(({ chosen, trials }) => [chosen, trials])) }
  })
  const heading = (tool: string | null): ReactElement => (
    <span className={tool === null ? 'muted' : 'mono'} title={nameOf(tool)}>
      {nameOf(tool)}
    </span>
  )
  return (
    <>
      <div className="run-scroll">
        <table className="confusion" data-crowded={tools.length > MOST_LEVEL_NAMES || undefined}>
          <thead>
            <tr>
              <td className="muted small">expected ↓ chosen →</td>
              {tools.map((tool, index) => (
                <th key={index} scope="col">
                  {heading(tool)}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map(({ expected, counts, total }, row) => (
              <tr key={row}>
                <th scope="row">{heading(expected)}</th>
                {tools.map((chosen, index) => {
                  const trials = counts.get(chosen)
                  const title = `Expected ${nameOf(expected)}, chose ${nameOf(chosen)}`
                  return (
                    <td
                      key={index}
                      data-tone={chosen === expected ? 'success' : 'danger'}
                      data-diagonal={chosen === expected || undefined}
                    >
                      {trials && (
                        <button
                          type="button"
                          aria-label={`${title}: ${count(trials, 'trial')}`}
                          title={title}
                          style={{ '--share': trials / total } as CSSProperties}
                          onClick={() => select({ title, column, filter: { choice: { expected, chosen } } })}
                        >
                          {formatNumber(trials)}
                        </button>
                      )}
                    </td>
                  )
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {showMore}
    </>
  )
}
