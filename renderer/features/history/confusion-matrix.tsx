import type { CSSProperties, ReactElement } from 'react'
import { rowsOf } from '#shared/history/confusion'
import { count } from '#shared/text'
import { useShowMore } from './show-more'
import type { ColumnProps } from './trials-dialog'

const FIRST_ROWS = 12
/** With more columns than this, their names stand on end. */
const MOST_LEVEL_NAMES = 6

const nameOf = (tool: string | null): string => tool ?? 'no call'

export function ConfusionMatrix({ column, select }: ColumnProps): ReactElement {
  const [rows, showMore] = useShowMore(rowsOf(column.confusion), FIRST_ROWS)
  if (rows.length === 0) return <p className="muted">No judged case lists its calls.</p>
  // The columns follow the order of the rows, which puts the right choices on the diagonal.
  const tools = [...new Set([...rows.map((row) => row.expected), ...rows.flatMap((row) => [...row.chosen.keys()])])]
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
            {rows.map(({ expected, chosen: counts, total }, row) => (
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
                          {trials.toLocaleString('en-US')}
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
