import { CheckCheck, PencilLine, Play } from 'lucide-react'
import { useState, type ReactElement, type ReactNode } from 'react'
import type { CaseResult, JudgedTrial } from '#shared/api/runs'
import { requestOf, type Case } from '#shared/format/case'
import { caseEdit } from '#shared/format/edits'
import { modelLabel } from '#shared/format/settings'
import { acceptActual, obstacleToAccepting, offersAccepting } from '#shared/judge/accept'
import { useIsBusy } from '../../state/app'
import { edit } from '../../state/editing'
import { openPage } from '../../state/navigation'
import { currentProject } from '../../state/project'
import { useQuery } from '../../state/query'
import { Button, IconButton } from '../../ui/button'
import { Notice } from '../../ui/notice'
import { StatusIcon } from '../../ui/status'
import { Badge } from '../../ui/text'
import type { ResultRow } from './result-list'
import { runCases, useRun } from './run'
import { RepeatPicker, TrialView } from './trial-view'

export function CaseDetail({ testCase, results, models }: ResultRow & { models: string[] }): ReactElement {
  const isBusy = useIsBusy()
  const { id } = testCase
  return (
    // Acting on a diff pins it, so that it stays in view once it passes.
    <div className="result-detail stack" onClickCapture={() => useRun.setState({ expanded: id })}>
      <div className="row top tight">
        <p className="grow result-request">
          {testCase.call ? `Calls ${testCase.call.tool} alone.` : requestOf(testCase)}
        </p>
        {results.some((result) => result?.isStale) && (
          <Badge tone="warning" title="The project was edited after this ran">
            Stale
          </Badge>
        )}
        <IconButton isSmall icon={PencilLine} label="Edit the case" onClick={() => openPage({ kind: 'case', id })} />
        <IconButton isSmall icon={Play} label="Run this case again" disabled={isBusy} onClick={() => runCases([id])} />
      </div>
      <div className="side-by-side">
        {results.map((result, index) => (
          <div key={models[index]} className="stack tight">
            {models.length > 1 && (
              <p className="row tight">
                <StatusIcon status={result?.status} />
                <strong>{modelLabel(models[index]!)}</strong>
              </p>
            )}
            {result ? <Trials testCase={testCase} result={result} /> : <p className="muted">Not run on this model.</p>}
          </div>
        ))}
      </div>
    </div>
  )
}

function Trials({ testCase, result }: { testCase: Case; result: CaseResult }): ReactNode {
  const { data: trials = [], error } = useQuery('results.trials', { case: result.case, model: result.model }, result)
  const [picked, setPicked] = useState<number>()
  const judged = trials[picked ?? -1] ?? trials.find(({ verdict }) => verdict.status !== 'pass') ?? trials[0]
  if (!judged) return error && <Notice tone="danger">{error}</Notice>
  return (
    <>
      <RepeatPicker trials={trials} value={judged} onChange={setPicked} />
      <TrialView
        judged={judged}
        actions={offersAccepting(judged.verdict) && <Accept testCase={testCase} judged={judged} />}
      />
    </>
  )
}

function Accept({ testCase, judged: { trial, verdict } }: { testCase: Case; judged: JudgedTrial }): ReactElement {
  const obstacle = obstacleToAccepting(testCase, trial.transcript, verdict)
  const isHeld = verdict.calls.some(
    ({ actual, isTolerated }) => actual?.write === 'held' && (!isTolerated || verdict.skippedFor),
  )
  const accept = (): boolean =>
    edit('Accept actual', [caseEdit(currentProject(), testCase.id, acceptActual(testCase, verdict, trial.firstTurn))], {
      announce: `\`${testCase.id}\` now expects what happened.${isHeld ? ' Its next run carries out the call that was held.' : ''}`,
    })
  return (
    <Button
      isSmall
      icon={CheckCheck}
      disabled={obstacle !== undefined}
      title={obstacle ?? 'Make what happened the expectation'}
      onClick={accept}
    >
      Accept actual
    </Button>
  )
}
