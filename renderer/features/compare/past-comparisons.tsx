import { Scale } from 'lucide-react'
import type { ReactNode } from 'react'
import { useHistoryVersion } from '../../state/app'
import { useQuery } from '../../state/query'
import { Button } from '../../ui/button'
import { Empty } from '../../ui/notice'
import { openComparison } from './actions'
import { Headline } from './headline'

export function PastComparisons({ variant }: { variant: string }): ReactNode {
  const { data } = useQuery('compare.ofVariant', { variant }, useHistoryVersion())
  if (data?.length === 0)
    return (
      <Empty
        icon={Scale}
        title="Not compared yet"
        hint="Compare runs your cases under both wordings, and says whether the gap is more than chance."
      />
    )
  return (
    <div className="stack">
      {data?.flatMap(({ record, report }) =>
        report.comparisons
          .filter((comparison) => comparison.variant === variant)
          .map((comparison) => (
            <Headline key={`${record.id} ${comparison.model}`} comparison={comparison}>
              <Button onClick={() => openComparison(record.id)}>Comparison {record.id}</Button>
            </Headline>
          )),
      )}
    </div>
  )
}
