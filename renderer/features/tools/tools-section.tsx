import { Import, Plus, ShieldAlert, Wrench } from 'lucide-react'
import { memo, type ReactElement } from 'react'
import { mayWrite } from '#shared/format/effects'
import { bodyKindOf } from '#shared/format/tool'
import { own } from '#shared/json'
import { runCommand } from '../../app/commands'
import { partsOf } from '../../app/feature'
import { renderParts } from '../../app/slot'
import { useProject, useToolIds } from '../../state/project'
import { IconButton } from '../../ui/button'
import { SidebarRow, SidebarSection } from '../../app/sidebar-section'
import { newTool, toolMenu } from './actions'

export function ToolsSection(): ReactElement {
  const ids = useToolIds()
  const actions = (
    <>
      <IconButton isSmall icon={Import} label="Import tools or cases" onClick={() => runCommand('import.open')} />
      <IconButton isSmall icon={Plus} label="New tool" onClick={newTool} />
    </>
  )
  return (
    <SidebarSection
      title="Tools"
      actions={actions}
      items={ids}
      pageOf={(id) => ({ kind: 'tool', id })}
      renderRow={(id) => <ToolRow id={id} />}
      empty="Add one, or import yours."
    />
  )
}

const ToolRow = memo(function ToolRow({ id }: { id: string }): ReactElement {
  const kind = useProject((project) => bodyKindOf(own(project.tools, id) ?? {}))
  const writes = useProject((project) => mayWrite(own(project.tools, id) ?? {}, project))
  return (
    <SidebarRow
      page={{ kind: 'tool', id }}
      icon={<Wrench aria-hidden />}
      label={id}
      detail={writes || kind === 'fixtures' ? undefined : kind}
      mark={
        <>
          {writes && (
            <span
              className="status-icon sidebar-mark"
              role="img"
              aria-label="May write"
              title="May write"
              data-tone="neutral"
            >
              <ShieldAlert aria-hidden />
            </span>
          )}
          {renderParts(partsOf('toolMarks'), { id })}
        </>
      }
      menu={toolMenu(id)}
    />
  )
})
