import { useState, type ReactElement } from 'react'
import { DEFAULT_ROUNDS } from '#shared/coach/defaults'
import type { ImproveRequest } from '#shared/coach/request'
import { useQuery } from '../../state/query'
import { callSaved } from '../../state/saving'
import { CountField } from '../../ui/labelled-fields'
import type { Task } from './actions'
import {
  Figures,
  firstRealModel,
  ModelField,
  Obstacle,
  RunFields,
  SetupDialog,
  TooFewCases,
  usualRequest,
} from './setup'

export function ImproveSetup(task: Task): ReactElement {
  const [request, setRequest] = useState<ImproveRequest>(() => ({
    ...usualRequest(task.tool, firstRealModel()),
    proposer: firstRealModel(),
  }))
  const change = (fields: Partial<ImproveRequest>): void => setRequest({ ...request, ...fields })
  const { data: plan, error } = useQuery('coach.planImprove', request)
  return (
    <SetupDialog
      task={task}
      title={`Improve ${task.tool}`}
      intro="A model reads the failures among half of the cases, and proposes wordings. The best one is then judged on the other half, which it never sees. The tool stays as it is until you adopt the result."
      run={plan && (() => callSaved('coach.improve', { ...request, maxRequests: plan.budget }))}
    >
      <RunFields request={request} onChange={change}>
        <ModelField label="Proposer" value={request.proposer!} onChange={(proposer) => change({ proposer })} />
        <CountField
          label="Rounds"
          unset={DEFAULT_ROUNDS}
          value={request.rounds}
          onChange={(rounds) => change({ rounds })}
        />
        <CountField
          label="Request budget"
          unset="Enough for all rounds"
          value={request.maxRequests}
          onChange={(maxRequests) => change({ maxRequests })}
        />
      </RunFields>
      <div className="stack coach-plan">
        {plan && (
          <Figures
            figures={{
              'Working cases': plan.working,
              'Held-out cases': plan.heldOut,
              'Requests, at most': plan.budget,
            }}
          />
        )}
        <TooFewCases tool={task.tool} warning={plan?.warning} />
        {error && <Obstacle message={error} />}
      </div>
    </SetupDialog>
  )
}
