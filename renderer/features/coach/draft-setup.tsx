import { useState, type ReactElement } from 'react'
import { DEFAULT_DRAFT_COUNT, DRAFT_KINDS, MOST_DRAFTS } from '#shared/coach/defaults'
import { DRAFT_TITLES } from '#shared/coach/drafts'
import type { DraftKind } from '#shared/coach/request'
import { whyNotRealModel } from '#shared/coach/scope'
import { callSaved } from '../../state/saving'
import { Checkbox } from '../../ui/fields'
import { CountField } from '../../ui/labelled-fields'
import type { Task } from './actions'
import { Figures, firstRealModel, ModelField, Obstacle, SetupDialog } from './setup'

export function DraftSetup(task: Task): ReactElement {
  const [model, setModel] = useState(firstRealModel)
  const [kinds, setKinds] = useState<DraftKind[]>([...DRAFT_KINDS])
  const [count, setCount] = useState<number>()
  const obstacle = whyNotRealModel(model, 'Drafting cases')
  const toggle = (kind: DraftKind, isOn: boolean): void =>
    setKinds(DRAFT_KINDS.filter((other) => (other === kind ? isOn : kinds.includes(other))))
  return (
    <SetupDialog
      task={task}
      title={`More cases for ${task.tool}`}
      intro="A verdict needs more cases than people write. A model drafts some, and you accept or drop each."
      run={
        obstacle || kinds.length === 0
          ? undefined
          : () => callSaved('coach.draft', { tool: task.tool, model, kinds, count })
      }
    >
      <div className="columns">
        <ModelField label="Model" value={model} onChange={setModel} />
        <CountField
          label="Drafts of each kind"
          max={MOST_DRAFTS}
          unset={DEFAULT_DRAFT_COUNT}
          value={count}
          onChange={setCount}
        />
      </div>
      <div className="coach-kinds">
        {DRAFT_KINDS.map((kind) => (
          <div key={kind}>
            <Checkbox
              label={DRAFT_TITLES[kind].title}
              value={kinds.includes(kind)}
              onChange={(isOn) => toggle(kind, isOn)}
            />
            <p className="muted small">{DRAFT_TITLES[kind].hint}</p>
          </div>
        ))}
      </div>
      {obstacle ? (
        <Obstacle message={obstacle} />
      ) : (
        <Figures
          figures={{
            'Drafts, at most': kinds.length * (count ?? DEFAULT_DRAFT_COUNT),
            'Requests, about': kinds.length,
          }}
        />
      )}
    </SetupDialog>
  )
}
