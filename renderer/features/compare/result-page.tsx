import { ListPlus, RotateCw, Scale } from 'lucide-react'
import type { ReactElement } from 'react'
import type { CompareResult } from '#shared/api/compare'
import { firstTurnNotice } from '#shared/compare/first-turn'
import { allCases } from '#shared/format/project'
import { factsOf } from '#shared/compare/report'
import { count, formatNumber } from '#shared/text'
import { runCommand } from '../../app/commands'
import { useHistoryVersion } from '../../state/app'
import { useQuery } from '../../state/query'
import { Button } from '../../ui/button'
import { Empty, Notice } from '../../ui/notice'
import { PageBody, PageHeader } from '../../ui/page'
import { RunActions } from '../history/run-actions'
import { formatStart } from '../history/runs'
import { compareAgain } from './actions'
import { ChangedSince } from './changed-since'
import { ComparisonView } from './comparison-view'
import { TakeWording } from './take-wording'
import { WordingChanges } from './wording-changes'

export function ResultPage({ id }: { id: string }): ReactElement {
  const { data, error } = useQuery('compare.result', { runId: Number(id) }, useHistoryVersion())
  if (error) return <Empty icon={Scale} title="This comparison cannot be shown" hint={error} />
  const { record, report } = data ?? {}
  const detail = record && [
    formatStart(record),
    count(record.options.repeats, 'repeat'),
    ...(report ? factsOf(report) : []),
  ]
  return (
    <>
      <PageHeader icon={Scale} title={`Comparison ${id}`} detail={detail?.join(' · ')}>
        {record && (
          <Button icon={RotateCw} onClick={() => compareAgain(record)}>
            Compare again…
          </Button>
        )}
        {record && <RunActions record={record} />}
      </PageHeader>
      <PageBody>{data && <Result {...data} />}</PageBody>
    </>
  )
}

function Result({ record, report, project }: CompareResult): ReactElement {
  const { id, status, stopReason, summary, planned, options } = record
  const { against } = options
  const progress = `${formatNumber(summary.trials)} of ${count(planned, 'trial')}`
  const cut = !options.firstTurn && firstTurnNotice(project, allCases(project), against !== undefined)
  if (!report) {
    const title = status === 'running' ? 'This comparison is under way' : 'This comparison was interrupted'
    return <Empty icon={Scale} title={title} hint={`It has a verdict only once it ends. ${progress} are kept.`} />
  }
  return (
    <>
      {stopReason && <Notice tone="warning">{`Incomplete, after ${progress}. ${stopReason}`}</Notice>}
      {!stopReason && summary.errored > 0 && (
        <Notice tone="warning">{`Incomplete: ${count(summary.errored, 'trial')} ended in an error.`}</Notice>
      )}
      {cut && <Notice>{cut}</Notice>}
      {against === undefined && <ChangedSince compared={project} names={options.variants.slice(1)} />}
      <ComparisonView
        runId={id}
        comparisons={report.comparisons}
        settings={project.settings}
        actionsFor={(comparison) =>
          comparison.cases > 0 &&
          against === undefined && (
            <>
              {comparison.verdict === 'unclear' && (
                <Button icon={ListPlus} onClick={() => runCommand('draft.suite')}>
                  Draft more cases…
                </Button>
              )}
              <TakeWording
                name={comparison.variant}
                measured={{ project, variant: project.variants[comparison.variant] ?? {} }}
                verdict={comparison.verdict}
              />
            </>
          )
        }
      />
      {options.variants.slice(1).map((name) => (
        <WordingChanges key={name} project={project} name={name} against={against} />
      ))}
    </>
  )
}
