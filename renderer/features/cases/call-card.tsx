import { Trash2 } from 'lucide-react'
import type { ReactElement } from 'react'
import type { ExpectedCall } from '#shared/format/case'
import { withValueAt, type Json } from '#shared/json'
import { IconButton } from '../../ui/button'
import { Checkbox, NumberInput } from '../../ui/fields'
import { ANY_SCHEMA, ExpectedEditor, TEXT_SCHEMA } from '../expectations/expected-editor'
import { schemaOfTool, starterCall } from './actions'
import { ToolSelect } from './tool-select'

interface Props {
  number: number
  value: ExpectedCall
  /** Undefined removes the call. */
  onChange: (call: ExpectedCall | undefined) => void
}

export function CallCard({ number, value: call, onChange }: Props): ReactElement {
  const set = (key: keyof ExpectedCall, value: unknown): void => onChange(withValueAt(call, [key], value))
  return (
    <div className="card call-card" data-reveal="expected-call" role="group" aria-label={`Call ${number}`}>
      <div className="row">
        <ToolSelect
          aria-label="Tool"
          data-focus-first
          value={call.tool}
          onChange={(tool) => onChange({ ...call, ...starterCall(tool) })}
        />
        {call.step !== undefined && (
          <>
            <span className="muted small">Step</span>
            <NumberInput
              className="step"
              aria-label="Step"
              isInteger
              value={call.step}
              onChange={(step) => step !== undefined && set('step', step)}
            />
          </>
        )}
        <span className="grow" />
        <Checkbox
          label="Optional"
          title="The call may be missing"
          value={call.optional}
          onChange={(isOn) => set('optional', isOn || undefined)}
        />
        <IconButton icon={Trash2} label={`Remove call ${number}`} onClick={() => onChange(undefined)} />
      </div>
      <ExpectedEditor
        label="Arguments"
        unset="any that are valid"
        allowsOtherKeys={call.extraArgs}
        schema={schemaOfTool(call.tool)}
        value={call.args}
        onChange={(args) => set('args', args)}
        trailing={
          call.args !== undefined && (
            <Checkbox
              label="Allow other keys"
              value={call.extraArgs}
              onChange={(isOn) => set('extraArgs', isOn || undefined)}
            />
          )
        }
      />
      <Outcome value={call} onChange={onChange} />
    </div>
  )
}

/** A call returns or fails, so once one is expected the other is hidden. */
export function Outcome<T extends { result?: Json; error?: Json }>({
  value,
  onChange,
}: {
  value: T
  onChange: (value: T) => void
}): ReactElement {
  const { result, error } = value
  return (
    <div className="outcomes">
      {(error === undefined || result !== undefined) && (
        <ExpectedEditor
          label="Result"
          unset="is not checked"
          schema={ANY_SCHEMA}
          value={result}
          onChange={(next) => onChange(withValueAt(value, ['result'], next))}
        />
      )}
      {(result === undefined || error !== undefined) && (
        <ExpectedEditor
          label="Error"
          unset="must not occur"
          schema={TEXT_SCHEMA}
          value={error}
          onChange={(next) => onChange(withValueAt(value, ['error'], next))}
        />
      )}
    </div>
  )
}
