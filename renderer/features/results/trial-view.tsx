import './trial.css'
import { ArrowRight } from 'lucide-react'
import { useState, type ReactElement, type ReactNode } from 'react'
import type { JudgedTrial } from '#shared/api/runs'
import { formatPath } from '#shared/json'
import { CAUSES, LAYER_TITLES } from '#shared/runs/causes'
import type { Finding, FixTarget } from '#shared/judge/verdict'
import { durationOf, repairsOf, usageOf } from '#shared/runs/transcript'
import { count, formatDuration } from '#shared/text'
import { openFix } from '../../state/navigation'
import { useQuery } from '../../state/query'
import { Button } from '../../ui/button'
import { Notice } from '../../ui/notice'
import { StatusIcon } from '../../ui/status'
import { Segmented } from '../../ui/tabs'
import { Prose } from '../../ui/text'
import { DiffTable } from './diff-table'
import { Exchanges } from './exchanges'
import { TranscriptView } from './transcript-view'

const VIEWS = [
  { value: 'diff', label: 'Diff' },
  { value: 'transcript', label: 'Transcript' },
  { value: 'raw', label: 'Raw' },
] as const

/** One trial: why it failed and what to do, then its diff, its transcript and its raw exchange. */
export function TrialView({ judged, actions }: { judged: JudgedTrial; actions?: ReactNode }): ReactElement {
  const { trial, verdict } = judged
  const [view, setView] = useState<'diff' | 'transcript' | 'raw'>('diff')
  const [finding, ...laterFindings] = verdict.findings
  const repairs = repairsOf(trial.transcript)
  const { input, output } = usageOf(trial.transcript)
  const duration = durationOf(trial.transcript)
  return (
    <div className="stack trial">
      {finding && <FindingCard finding={finding} model={trial.model} actions={actions} />}
      {!finding && verdict.status !== 'pass' && (
        <Notice tone={verdict.status === 'error' ? 'warning' : 'neutral'} controls={actions}>
          {verdict.message}
        </Notice>
      )}
      {repairs.length > 0 && (
        <Notice
          controls={
            <Button variant="link" onClick={() => setView('raw')}>
              See the raw reply
            </Button>
          }
        >{`The reply was repaired. ${[...new Set(repairs)].join(' ')}`}</Notice>
      )}
      <div className="row">
        <Segmented label="View of the trial" value={view} options={VIEWS} onChange={setView} />
        <span className="grow muted small ellipsis trial-figures">
          {[input + output > 0 && count(input + output, 'token'), duration > 0 && formatDuration(duration)]
            .filter(Boolean)
            .join(' · ')}
        </span>
      </div>
      {view === 'diff' && <DiffTable verdict={verdict} answer={trial.transcript.answer} />}
      {view === 'diff' && laterFindings.length > 0 && (
        <ul className="later-findings muted small" aria-label="Later faults">
          {laterFindings.slice(0, 6).map(({ cause, message }, index) => (
            <li key={index}>
              <strong>{CAUSES[cause].title}.</strong> <Prose text={message} />
            </li>
          ))}
        </ul>
      )}
      {view === 'transcript' && <TranscriptView transcript={trial.transcript} caseId={trial.case} />}
      {view === 'raw' && <StoredExchanges judged={judged} />}
    </div>
  )
}

function fixLabel(fix: FixTarget): string {
  if (fix.kind === 'parameter') return fix.path.length > 0 ? `Edit ${formatPath(fix.path)}` : 'Edit the parameters'
  return {
    description: 'Edit the description',
    body: 'Edit the body',
    system: 'Edit the system prompt',
    model: 'Open the model’s settings',
  }[fix.kind]
}

function FindingCard({
  finding,
  model,
  actions,
}: {
  finding: Finding
  model: string
  actions?: ReactNode
}): ReactElement {
  const { layer, title } = CAUSES[finding.cause]
  return (
    <div className="finding">
      <p className="finding-title">
        <span>{LAYER_TITLES[layer]}</span> · {title}
      </p>
      <p>
        <Prose text={finding.message} />
      </p>
      <p className="muted">
        <Prose text={finding.advice} />
      </p>
      <div className="row wrap">
        <Button isSmall icon={ArrowRight} onClick={() => openFix(finding.fix, model)}>
          {fixLabel(finding.fix)}
        </Button>
        {actions}
      </div>
    </div>
  )
}

function StoredExchanges({ judged: { runId, trial } }: { judged: JudgedTrial }): ReactNode {
  const key = { case: trial.case, variant: trial.variant, model: trial.model, repeat: trial.repeat }
  const { data, error } = useQuery('trials.exchanges', { runId, key })
  if (data?.length === 0 && trial.requests > 0)
    return <p className="muted">Shards carry no raw exchanges, and this trial was merged from one.</p>
  return error ? <Notice tone="danger">{error}</Notice> : data && <Exchanges exchanges={data} />
}

/** Chooses among the repeats of one case. With a single trial it shows nothing. */
export function RepeatPicker({
  trials,
  value,
  onChange,
}: {
  trials: JudgedTrial[]
  value: JudgedTrial
  onChange: (index: number) => void
}): ReactNode {
  return (
    trials.length > 1 && (
      <div className="row wrap tight repeats" role="group" aria-label="Repeats">
        <span className="muted small">Repeats</span>
        {trials.map((judged, index) => (
          <button
            key={index}
            type="button"
            aria-pressed={judged === value}
            title={`Repeat ${index + 1}`}
            onClick={() => onChange(index)}
          >
            <StatusIcon status={judged.verdict.status} />
          </button>
        ))}
      </div>
    )
  )
}
