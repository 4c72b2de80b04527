import type { ReactElement } from 'react'
import { useShallow } from 'zustand/react/shallow'
import { useProject } from '../../state/project'
import { Select, type InputProps } from '../../ui/fields'

export function useToolIds(): string[] {
  return useProject(useShallow((project) => Object.keys(project.tools).sort()))
}

export function ToolSelect(props: InputProps<string>): ReactElement {
  return <Select className="mono" options={useToolIds()} {...props} />
}
