import { Check, RotateCw, Scale } from 'lucide-react'
import type { ReactElement } from 'react'
import type { CompareResult } from '#shared/api/compare'
import type { Comparison } from '#shared/compare/comparison'
import { jsonEqual, own } from '#shared/json'
import { count } from '#shared/text'
import { useApp } from '../../state/app'
import { currentProject } from '../../state/project'
import { useQuery } from '../../state/query'
import { ask } from '../../ui/ask'
import { Button } from '../../ui/button'
import { Empty, Notice } from '../../ui/notice'
import { PageBody, PageHeader } from '../../ui/page'
import { RunActions } from '../history/run-actions'
import { adoptVariant } from '../variants/actions'
import { compareAgain } from './actions'
import { ComparisonView } from './comparison-view'
import { WordingChanges } from './wording-changes'

export function ResultPage({ id }: { id: string }): ReactElement {
  const { data, error } = useQuery(
    'compare.result',
    { runId: Number(id) },
    useApp((state) => state.historyVersion),
  )
  if (error) return <Empty icon={Scale} title="This comparison cannot be shown" hint={error} />
  const { record, report } = data ?? {}
  const detail = record && [
    new Date(record.startedAt).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' }),
    count(record.options.repeats, 'repeat'),
    ...(report ? [count(report.requests, 'request'), `seed ${report.seed}`] : []),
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
  const progress = `${summary.trials.toLocaleString('en-US')} of ${count(planned, 'trial')}`
  if (!report) {
    const title = status === 'running' ? 'This comparison is under way' : 'This comparison was interrupted'
    return <Empty icon={Scale} title={title} hint={`It has a verdict only once it ends. ${progress} are kept.`} />
  }
  const adopt = async ({ variant: name, verdict }: Comparison): Promise<void> => {
    const compared = own(project.variants, name) ?? {}
    const current = own(currentProject().variants, name)
    const doubts = [
      verdict === 'worse' && 'It did worse than the present wording.',
      current &&
        !jsonEqual(current, compared) &&
        'It was edited after this comparison. The wording that was compared is adopted, and the variant stays as it is.',
    ].filter(Boolean)
    const choices = [{ value: 'adopt', label: 'Adopt', variant: 'primary' as const }]
    if (doubts.length === 0 || (await ask({ title: `Adopt ${name}?`, message: doubts.join(' '), choices })))
      adoptVariant(name, compared)
  }
  return (
    <>
      {stopReason && <Notice tone="warning">{`Incomplete, after ${progress}. ${stopReason}`}</Notice>}
      {!stopReason && summary.errored > 0 && (
        <Notice tone="warning">{`Incomplete: ${count(summary.errored, 'trial')} had no usable reply.`}</Notice>
      )}
      <ComparisonView
        runId={id}
        comparisons={report.comparisons}
        actionsFor={(comparison) =>
          comparison.cases > 0 && (
            <Button
              variant={comparison.verdict === 'better' ? 'primary' : 'default'}
              icon={Check}
              aria-label={`Adopt ${comparison.variant}`}
              onClick={() => adopt(comparison)}
            >
              Adopt
            </Button>
          )
        }
      />
      {options.variants.slice(1).map((name) => (
        <WordingChanges key={name} project={project} name={name} />
      ))}
    </>
  )
}
