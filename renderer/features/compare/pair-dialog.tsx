import { Split } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import type { JudgedTrial } from '#shared/api/runs'
import type { Contrast } from '#shared/compare/comparison'
import { modelLabel } from '#shared/format/settings'
import { own } from '#shared/json'
import { summarize } from '#shared/runs/trial'
import { useNavigation } from '../../state/navigation'
import { useProject } from '../../state/project'
import { useQuery } from '../../state/query'
import { showDialog } from '../../ui/ask'
import { Button } from '../../ui/button'
import { Dialog } from '../../ui/dialog'
import { Notice } from '../../ui/notice'
import { StatusIcon } from '../../ui/status'
import { RepeatPicker, TrialView } from '../results/trial-view'
import { openVariant } from '../../state/variants'

/** Shows one case under both wordings, side by side. */
export function showPair(runId: number, caseId: string, contrast: Contrast): Promise<void> {
  let stopWatching: (() => void) | undefined
  return showDialog((close) => {
    // A diff offers to jump to the text at fault, which the dialog must not cover.
    stopWatching = useNavigation.subscribe(() => close())
    return (
      <Dialog title={`${caseId}, on ${modelLabel(contrast.model)}`} size="large" onClose={close}>
        <Pair runId={runId} caseId={caseId} contrast={contrast} />
      </Dialog>
    )
  }).finally(stopWatching)
}

function Pair({ runId, caseId, contrast }: { runId: number; caseId: string; contrast: Contrast }): ReactElement {
  const request = own(useQuery('compare.requests', { runId }).data, caseId)
  const { data: trials, error } = useQuery('trials.ofCase', { runId, case: caseId })
  return (
    <>
      {error && <Notice tone="danger">{error}</Notice>}
      {request && <p className="result-request">{request}</p>}
      <div className="compare-pair">
        {trials &&
          [contrast.base, contrast.variant].map((variant) => (
            <Side
              key={variant}
              variant={variant}
              trials={trials
                .filter(({ trial }) => trial.variant === variant && trial.model === contrast.model)
                .sort((left, right) => left.trial.repeat - right.trial.repeat)}
            />
          ))}
      </div>
    </>
  )
}

function Side({ variant, trials }: { variant: string; trials: JudgedTrial[] }): ReactElement {
  const [picked, setPicked] = useState<number>()
  const judged = trials[picked ?? -1] ?? trials.find(({ verdict }) => verdict.status === 'fail') ?? trials[0]
  const isEditable = useProject((project) => own(project.variants, variant) !== undefined)
  const { passed, failed } = summarize(trials.map(({ trial }) => trial))
  return (
    <section className="card stack" aria-label={variant}>
      <div className="row">
        <StatusIcon status={judged?.verdict.status} />
        <h3 className="grow ellipsis">{variant}</h3>
        <span className="muted small">{judged ? `${passed} of ${passed + failed} passed` : 'Not run'}</span>
      </div>
      {judged && <RepeatPicker trials={trials} value={judged} onChange={setPicked} />}
      {judged && (
        <TrialView
          judged={judged}
          actions={
            isEditable && (
              <Button isSmall icon={Split} onClick={() => openVariant(variant)}>
                Edit the variant
              </Button>
            )
          }
        />
      )}
    </section>
  )
}
