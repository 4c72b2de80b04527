import { ArrowDownToLine, GitCompareArrows, Link2, Link2Off, PencilLine, TriangleAlert } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { STATE_NAMES, toolState, type ToolState } from '#shared/sources/fields'
import { useProject } from '../../state/project'
import { Badge, type Look } from '../../ui/text'

export const STATES: Record<ToolState, Look> = {
  'in-step': { icon: Link2, tone: 'neutral' },
  edited: { icon: PencilLine, tone: 'accent' },
  changed: { icon: ArrowDownToLine, tone: 'warning' },
  conflict: { icon: GitCompareArrows, tone: 'danger' },
  removed: { icon: Link2Off, tone: 'danger' },
  unread: { icon: TriangleAlert, tone: 'warning' },
}

export function StateBadge({ state }: { state: ToolState }): ReactElement {
  const { icon: Icon, tone } = STATES[state]
  return (
    <Badge tone={tone}>
      <Icon aria-hidden />
      {STATE_NAMES[state]}
    </Badge>
  )
}

export function StateIcon({ state }: { state: ToolState }): ReactElement {
  const { icon: Icon, tone } = STATES[state]
  return (
    <span
      className="status-icon sidebar-mark"
      role="img"
      aria-label={STATE_NAMES[state]}
      title={STATE_NAMES[state]}
      data-tone={tone}
    >
      <Icon aria-hidden />
    </span>
  )
}

/** For a tool's row in the sidebar. */
export function ToolMark({ id }: { id: string }): ReactNode {
  const state = useProject((project) => toolState(project, id))
  return state && <StateIcon state={state} />
}
