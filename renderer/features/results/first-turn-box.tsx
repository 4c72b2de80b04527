import type { ReactElement } from 'react'
import { defaultsOf } from '#shared/format/settings'
import { useProject } from '../../state/project'
import { Checkbox } from '../../ui/fields'

interface Props {
  value: boolean | undefined
  onChange: (firstTurn: true | undefined) => void
}

/** A run can switch the first turn on, but not off where the project's settings have it on. */
export function FirstTurnBox({ value = false, onChange }: Props): ReactElement {
  const isDefault = useProject(({ settings }) => defaultsOf(settings).firstTurn)
  return (
    <Checkbox
      label="First turn only: ask once, and run no tool"
      value={value || isDefault}
      disabled={isDefault}
      title={isDefault ? 'On by default in this project’s settings' : undefined}
      onChange={(isOn) => onChange(isOn || undefined)}
    />
  )
}
