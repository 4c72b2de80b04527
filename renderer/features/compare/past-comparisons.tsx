import { Scale } from 'lucide-react'
import type { ReactNode } from 'react'
import { useQuery } from '../../state/query'
import { Button } from '../../ui/button'
import { Empty } from '../../ui/notice'
import { openComparison } from './actions'
import { Headline } from './headline'
import { useWordingVersion } from './wording-version'

const CHANGES = {
  variant: 'measured another wording under this name',
  base: 'measured this variant before the base changed',
}

export function PastComparisons({ variant }: { variant: string }): ReactNode {
  const { data } = useQuery('compare.ofVariant', { variant }, useWordingVersion())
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
      {data?.flatMap(({ runId, comparisons, changed }) => {
        const open = <Button onClick={() => openComparison(runId)}>Comparison {runId}</Button>
        if (changed)
          return (
            <div key={runId} className="card row">
              <p className="grow muted">
                Comparison {runId} {CHANGES[changed]}, so its verdict does not hold here.
              </p>
              {open}
            </div>
          )
        return comparisons.map((comparison) => (
          <Headline key={`${runId} ${comparison.model}`} comparison={comparison}>
            {open}
          </Headline>
        ))
      })}
    </div>
  )
}
