import { Trash2, X } from 'lucide-react'
import type { ReactElement } from 'react'
import { useToolIds } from '../../state/project'
import { AddButton, IconButton } from '../../ui/button'
import { TextArea } from '../../ui/fields'
import { JsonInput } from '../../ui/json-input'
import { Disclosure } from '../../ui/page'
import { starterInvocation } from './actions'
import type { CaseProps } from './case-page'
import { ToolSelect } from './tool-select'

export function ScriptSection({ testCase: { script = [] }, set }: CaseProps): ReactElement {
  const [firstTool] = useToolIds()
  return (
    <Disclosure title="Script" startsOpen={script.length > 0} detail="The turns that the script model plays">
      {script.map(({ calls = [], text = '' }, turn) => (
        <div key={turn} className="card call-card" role="group" aria-label={`Turn ${turn + 1}`}>
          <div className="row">
            <span className="grow eyebrow">Turn {turn + 1}</span>
            {firstTool !== undefined && (
              <AddButton onClick={() => set(['script', turn, 'calls'], [...calls, starterInvocation(firstTool)])}>
                Add call
              </AddButton>
            )}
            <IconButton
              icon={Trash2}
              label={`Remove turn ${turn + 1}`}
              onClick={() => set(script.length > 1 ? ['script', turn] : ['script'], undefined)}
            />
          </div>
          {calls.map((call, index) => (
            <div key={index} className="row top tight">
              <ToolSelect
                aria-label="Tool"
                value={call.tool}
                onChange={(tool) => set(['script', turn, 'calls', index], starterInvocation(tool))}
              />
              <JsonInput
                aria-label="Arguments"
                placeholder="No arguments"
                value={call.args}
                onChange={(args) => set(['script', turn, 'calls', index, 'args'], args)}
              />
              <IconButton
                icon={X}
                label="Remove this call"
                onClick={() => set(['script', turn, 'calls', index], undefined)}
              />
            </div>
          ))}
          <TextArea
            aria-label="Text"
            placeholder="What the model says"
            value={text}
            onChange={(next) => set(['script', turn, 'text'], next || undefined)}
          />
        </div>
      ))}
      <div>
        <AddButton variant="default" onClick={() => set(['script'], [...script, {}])}>
          Add turn
        </AddButton>
      </div>
    </Disclosure>
  )
}
