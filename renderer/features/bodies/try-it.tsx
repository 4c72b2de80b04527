import { Pin, Play } from 'lucide-react'
import { useState, type FormEvent, type ReactElement } from 'react'
import { NO_PARAMETERS } from '#shared/format/tool'
import type { JsonObject } from '#shared/json'
import { toJson } from '#shared/json-text'
import { moveInData } from '#shared/refactor/parameters'
import { starterArguments } from '#shared/schema/form'
import { cursorAt } from '#shared/schema/navigate'
import { formatDuration } from '#shared/text'
import type { ToolProps } from '../../app/feature'
import type { Output } from '../../state/engine'
import { recall, remember, useProjectStore } from '../../state/project'
import { callSaved } from '../../state/saving'
import { Button } from '../../ui/button'
import { focusInvalidField } from '../../ui/focus'
import { Badge } from '../../ui/text'
import { attempt } from '../../ui/toast'
import { ArgumentForm } from './argument-form'
import { saveAsFixture } from './save-fixture'
import { movesSince } from './set-aside'

export function TryIt({ id, tool }: ToolProps): ReactElement {
  const schema = cursorAt(tool.parameters ?? NO_PARAMETERS)
  const typed = useProjectStore(() => recall<JsonObject>(`try:${id}`))
  const [outcome, setOutcome] = useState<Output<'tool.try'>>()
  const [isCalling, setCalling] = useState(false)
  const args = moveInData(typed, movesSince(`try:${id}`, tool)) ?? starterArguments(schema)
  const submit = async (event: FormEvent): Promise<void> => {
    event.preventDefault()
    if (focusInvalidField(event.currentTarget)) return setOutcome(undefined)
    setCalling(true)
    await attempt(async () => setOutcome(await callSaved('tool.try', { id, args })))
    setCalling(false)
  }
  const { call, logs } = outcome ?? {}
  return (
    <form className="stack" aria-label="Try it" onSubmit={(event) => void submit(event)}>
      <ArgumentForm schema={schema} value={args} onChange={(next) => remember(`try:${id}`, next, tool.parameters)} />
      <div className="row">
        <Button type="submit" icon={Play} isPending={isCalling}>
          Call
        </Button>
        {call && (
          <Badge tone={call.error === undefined ? 'success' : 'danger'}>
            {call.issues ? 'Refused' : call.error === undefined ? 'Returned' : 'Failed'}
          </Badge>
        )}
        {call?.durationMs !== undefined && (
          <>
            <span className="grow muted small">{formatDuration(call.durationMs)}</span>
            <Button isSmall variant="ghost" icon={Pin} onClick={() => saveAsFixture(id, call)}>
              Save as fixture
            </Button>
          </>
        )}
      </div>
      {call && (
        <pre className="code-block try-output" role="status" tabIndex={0}>
          {call.error ?? (typeof call.result === 'string' ? call.result : toJson(call.result, 2))}
        </pre>
      )}
      {logs && (
        <>
          <span className="eyebrow">{tool.http ? 'On the wire' : 'Console'}</span>
          <pre className="code-block try-output muted" tabIndex={0}>
            {logs}
          </pre>
        </>
      )}
    </form>
  )
}
