import { useState, type ReactElement, type ReactNode } from 'react'
import { scoresOf, type Comparison, type Sides } from '#shared/compare/comparison'
import { FAULT_CHANGES, formatFlip, steadiness } from '#shared/compare/phrases'
import { CHANGES, type FixChange } from '#shared/fix-first/changes'
import { describePlace } from '#shared/fix-first/phrases'
import { CAUSES } from '#shared/runs/causes'
import { Button } from '../../ui/button'
import { Badge, Prose, type Tone } from '../../ui/text'
import { useShowMore } from '../history/show-more'
import { showPair } from './pair-dialog'

const WORST_SHOWN = 6
const CHANGES_SHOWN = 8
const TONES: Partial<Record<FixChange['change'], Tone>> = {
  caused: 'danger',
  more: 'danger',
  cured: 'success',
  fewer: 'success',
}

interface Props {
  runId: number
  comparison: Comparison
}

/** What the pass rate hides: the faults that were cured and caused, the cases that were lost, and why trials fail. */
export function Breakdown({ runId, comparison, title }: Props & { title?: string }): ReactElement {
  const { causes, fixFirst = [], trials } = comparison
  const mostFailed = Math.max(...causes.flatMap(({ base, variant }) => [base, variant]))
  return (
    <div className="section">
      {title && <h2>{title}</h2>}
      {fixFirst.length > 0 && (
        <Card title={FAULT_CHANGES} detail="failures">
          <FixChanges runId={runId} comparison={comparison} rows={fixFirst} />
        </Card>
      )}
      <div className="compare-breakdown">
        <Card title="Cases that got worse" detail="passes">
          <Regressions runId={runId} comparison={comparison} />
        </Card>
        <Card
          title="Why trials failed"
          detail={`of ${trials.base === trials.variant ? trials.base : `${trials.base} → ${trials.variant}`}`}
        >
          {causes.length === 0 && <li className="muted">No trial failed.</li>}
          {causes.map((row) => (
            <li key={row.cause} className="row">
              <span className="grow">{CAUSES[row.cause].title}</span>
              <span className="compare-bars" aria-hidden>
                {[row.base, row.variant].map((amount, index) => (
                  <span key={index} style={{ width: `${(100 * amount) / mostFailed}%` }} />
                ))}
              </span>
              <Shift {...row} />
            </li>
          ))}
        </Card>
      </div>
    </div>
  )
}

function Card({ title, detail, children }: { title: string; detail: string; children: ReactNode }): ReactElement {
  return (
    <div className="card stack">
      <div className="row">
        <h3 className="grow">{title}</h3>
        <span className="muted small">{detail}</span>
      </div>
      <ul className="stack tight">{children}</ul>
    </div>
  )
}

function FixChanges({ runId, comparison, rows }: Props & { rows: FixChange[] }): ReactElement {
  const [shown, showMore] = useShowMore(rows, CHANGES_SHOWN)
  return (
    <>
      {shown.map((row) => (
        <li key={row.message} className="row top compare-fix">
          <Badge tone={TONES[row.change]}>{CHANGES[row.change]}</Badge>
          <button
            type="button"
            className="grow compare-link"
            onClick={() => void showPair(runId, row.example, comparison)}
          >
            <Prose text={`${describePlace(row)}.`} />{' '}
            <span className="muted">
              <Prose text={row.mistake} />
            </span>
          </button>
          <Shift {...row} />
        </li>
      ))}
      {showMore && <li>{showMore}</li>}
    </>
  )
}

function Regressions({ runId, comparison }: Props): ReactElement {
  const [showsAll, setShowsAll] = useState(false)
  const { regressed } = comparison
  const shown = scoresOf(comparison, showsAll ? regressed : regressed.slice(0, WORST_SHOWN))
  return (
    <>
      {regressed.length === 0 && <li className="muted">No case got worse.</li>}
      {shown.map((score) => (
        <li key={score.case} className="row">
          <button
            type="button"
            className="grow ellipsis compare-link"
            title={score.case}
            onClick={() => void showPair(runId, score.case, comparison)}
          >
            {score.case}
          </button>
          <span className="muted small">{steadiness(score)}</span>
          <span className="compare-shift toned" data-tone="danger">
            {formatFlip(score)}
          </span>
        </li>
      ))}
      {shown.length < regressed.length && (
        <li>
          <Button variant="link" isSmall onClick={() => setShowsAll(true)}>
            Show all {regressed.length}
          </Button>
        </li>
      )}
    </>
  )
}

/** A count of which fewer is better. */
function Shift({ base, variant }: Sides<number>): ReactElement {
  const tone = variant === base ? 'neutral' : variant < base ? 'success' : 'danger'
  return (
    <span className="compare-shift toned" data-tone={tone}>
      {base} → {variant}
    </span>
  )
}
