import type { ReactElement } from 'react'
import { mayWrite, whyBodyWrites } from '#shared/format/effects'
import type { ToolProps } from '../../app/feature'
import { editTool } from '../../state/editing'
import { useProject } from '../../state/project'
import { Section } from '../../ui/page'
import { Segmented } from '../../ui/tabs'
import { Badge, Prose } from '../../ui/text'

const CHOICES = [
  { value: 'auto', label: 'By its body' },
  { value: 'read', label: 'Reads' },
  { value: 'write', label: 'Writes' },
] as const

export function EffectsField({ id, tool }: ToolProps): ReactElement {
  const why = useProject((project) => whyBodyWrites(tool, project))
  const writes = useProject((project) => mayWrite(tool, project))
  const isUnknown = tool.mcp && !tool.effects && !tool.annotations
  const reason = isUnknown
    ? 'Unless its server says that it only reads, '
    : why && !tool.effects
      ? `Since ${why}, `
      : ''
  const text = writes
    ? `${reason}${reason ? 'a' : 'A'} run carries out only the calls that a case expects, and the playground asks first.`
    : 'Every valid call is carried out.'
  return (
    <Section
      title="Effects"
      actions={
        <Segmented
          label="Effects"
          value={tool.effects ?? 'auto'}
          options={CHOICES}
          onChange={(choice) => editTool(id, ['effects'], choice === 'auto' ? undefined : choice)}
        />
      }
    >
      <p className="muted">
        <Badge tone={writes ? 'warning' : 'neutral'}>{writes ? 'May write' : 'Only reads'}</Badge> <Prose text={text} />
      </p>
    </Section>
  )
}
