import { useState, type ReactElement } from 'react'
import { DEFAULT_RESET_TIMEOUT_MS } from '#shared/format/effects'
import { editSettings } from '../../state/editing'
import { useProject } from '../../state/project'
import { CountField, TextField } from '../../ui/labelled-fields'
import { Section } from '../../ui/page'
import { Segmented } from '../../ui/tabs'

const KINDS = [
  { value: 'command', label: 'Command' },
  { value: 'code', label: 'Code' },
] as const

const FIELDS = {
  command: { label: 'Reset command', placeholder: 'None, or such as npm run seed' },
  code: { label: 'Reset file and export', placeholder: 'None, or such as ./scripts/seed.ts#reset' },
}

export function ResetSection(): ReactElement {
  const reset = useProject((project) => project.settings.reset)
  const [chosen, setChosen] = useState<keyof typeof FIELDS>('command')
  const kind = reset ? (reset.code === undefined ? 'command' : 'code') : chosen
  const text = reset?.[kind] ?? ''
  const set = (key: typeof kind, value: string): void => {
    setChosen(key)
    editSettings(
      ['reset'],
      value ? { [key]: value, ...(reset?.timeoutMs && { timeoutMs: reset.timeoutMs }) } : undefined,
    )
  }
  return (
    <Section
      title="Reset"
      hint="Puts outside state back before each trial that may write. Those trials then run one at a time."
      actions={<Segmented label="Kind of reset" value={kind} options={KINDS} onChange={(key) => set(key, text)} />}
    >
      <div className="columns">
        <TextField
          label={FIELDS[kind].label}
          hint="From the project’s folder"
          className="mono"
          placeholder={FIELDS[kind].placeholder}
          value={text}
          onChange={(value) => set(kind, value)}
        />
        {reset && (
          <CountField
            label="Time limit, in ms"
            unset={DEFAULT_RESET_TIMEOUT_MS}
            value={reset.timeoutMs}
            onChange={(value) => editSettings(['reset', 'timeoutMs'], value)}
          />
        )}
      </div>
    </Section>
  )
}
