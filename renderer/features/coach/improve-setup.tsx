import { useState, type ReactElement } from 'react'
import { DEFAULT_ROUNDS, NO_PROPOSER } from '#shared/coach/defaults'
import { usualProposer } from '#shared/coach/improve-plan'
import type { ImproveRequest } from '#shared/coach/request'
import { useProject } from '../../state/project'
import { useQuery } from '../../state/query'
import { callSaved } from '../../state/saving'
import { CountField } from '../../ui/labelled-fields'
import { Prose } from '../../ui/text'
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
  const [chosen, setChosen] = useState<ImproveRequest>(() => ({ ...usualRequest(firstRealModel()), tool: task.tool }))
  const change = (fields: Partial<ImproveRequest>): void => setChosen({ ...chosen, ...fields })
  const proposer = useProject(({ settings }) => usualProposer(settings, chosen.model!))
  const request = { proposer, ...chosen }
  const { data: plan, error } = useQuery('coach.planImprove', request)
  return (
    <SetupDialog
      task={task}
      title={`Improve ${task.tool ?? 'all tools'}`}
      intro="Tries new sentences on half of the cases, and keeps those that help. The result is then judged on the other half, which the search never sees. Your tools stay as they are until you take the result."
      run={plan && (() => callSaved('coach.improve', { ...request, maxRequests: plan.budget }))}
    >
      <RunFields request={request} onChange={change}>
        <ModelField
          label="Proposer"
          value={request.proposer}
          first={[{ value: NO_PROPOSER, label: 'None: rules alone' }]}
          onChange={(proposer) => change({ proposer })}
        />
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
        {plan && (
          <p>
            <Prose text={`${plan.duration} ${plan.firstTurnNotice ?? ''}`} />
          </p>
        )}
        <TooFewCases tool={task.tool} warning={plan?.warning} />
        {error && <Obstacle message={error} />}
      </div>
    </SetupDialog>
  )
}
