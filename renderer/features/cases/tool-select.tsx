import type { ReactElement } from 'react'
import { useToolIds } from '../../state/project'
import { Select, type InputProps } from '../../ui/fields'

export function ToolSelect(props: InputProps<string>): ReactElement {
  return <Select className="mono" options={useToolIds()} {...props} />
}
