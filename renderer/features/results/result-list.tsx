import { ChevronRight } from 'lucide-react'
import { memo, useEffect, useMemo, useRef, type ReactElement } from 'react'
import type { CaseResult } from '#shared/api/runs'
import { requestOf, type Case } from '#shared/format/case'
import { CAUSES } from '#shared/runs/causes'
import { StatusIcon } from '../../ui/status'
import { Badge } from '../../ui/text'
import { useVirtualList } from '../../ui/virtual-list'
import { CaseDetail } from './case-detail'
import { isFailure, useRun } from './run'

const ROW_HEIGHT = 33

export interface ResultRow {
  testCase: Case
  /** One for each model. */
  results: (CaseResult | undefined)[]
}

interface Props {
  cases: Case[]
  models: string[]
  /** Each model's results, by case. */
  boards: Map<string, CaseResult>[]
}

export function ResultList({ cases, models, boards }: Props): ReactElement {
  const chosen = useRun((state) => state.expanded)
  const index = useMemo(
    () =>
      cases.findIndex(({ id }) =>
        chosen === undefined ? boards.some((board) => isFailure(board.get(id))) : id === chosen,
      ),
    [cases, boards, chosen],
  )
  const expanded = cases[index]?.id
  const rowAt = (at: number): ResultRow => ({
    testCase: cases[at]!,
    results: boards.map((board) => board.get(cases[at]!.id)),
  })
  const [list, scroller] = useVirtualList(cases.length, ROW_HEIGHT, 4)
  const revealed = useRef<string>(undefined)
  useEffect(() => {
    if (index < 0 || revealed.current === expanded) return
    revealed.current = expanded
    // A row that was just clicked stays under the pointer.
    if (!scroller.current?.matches(':hover')) list.scrollToIndex(Math.max(0, index - 1), { align: 'start' })
  }, [expanded, index, list, scroller])

  return (
    <div ref={scroller} className="result-list">
      <div className="virtual-rows" role="list" aria-label="Results" style={{ height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ key, index: at, start }) => (
          <div
            key={key}
            ref={list.measureElement}
            role="listitem"
            className="result"
            data-index={at}
            style={{ top: start }}
          >
            <Head {...rowAt(at)} isExpanded={at === index} />
            {at === index && <CaseDetail key={expanded} {...rowAt(at)} models={models} />}
          </div>
        ))}
      </div>
    </div>
  )
}

const Head = memo(
  function Head({ testCase, results, isExpanded }: ResultRow & { isExpanded: boolean }): ReactElement {
    const cause = results.find((result) => result?.cause)?.cause
    const summary = results.length === 1 ? results[0]?.summary : undefined
    return (
      <button
        type="button"
        className="row result-head"
        aria-expanded={isExpanded}
        onClick={() => useRun.setState({ expanded: isExpanded ? null : testCase.id })}
      >
        {results.map((result, index) => (
          <StatusIcon key={index} status={result?.status} isStale={result?.isStale} />
        ))}
        <span className="result-id ellipsis">{testCase.id}</span>
        <span className="grow muted small ellipsis">
          {isExpanded ? '' : testCase.call ? `${testCase.call.tool} alone` : requestOf(testCase)}
        </span>
        {summary && summary.trials > 1 && (
          <span className="muted small">
            {summary.passed}/{summary.passed + summary.failed}
          </span>
        )}
        {results.some((result) => result?.isNewFailure) && <Badge title="Passed before the last run">New</Badge>}
        {cause && <Badge tone="danger">{CAUSES[cause].title}</Badge>}
        <ChevronRight className="muted" aria-hidden />
      </button>
    )
  },
  (old, next) =>
    old.testCase === next.testCase &&
    old.isExpanded === next.isExpanded &&
    old.results.length === next.results.length &&
    old.results.every((result, index) => result === next.results[index]),
)
