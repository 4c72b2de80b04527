import { Wrench } from 'lucide-react'
import type { ReactElement } from 'react'
import { own } from '#shared/json'
import { partsOf } from '../../app/feature'
import { choosePart } from '../../app/slot'
import { openPage } from '../../state/navigation'
import { useProject } from '../../state/project'
import { Menu } from '../../ui/menu'
import { PageHeader } from '../../ui/page'
import { Tabs } from '../../ui/tabs'
import { Missing } from '../project/missing'
import { toolMenu } from './actions'

export function ToolPage({ id, tab }: { id: string; tab?: string }): ReactElement {
  const tool = useProject((project) => own(project.tools, id))
  const file = `tools/${id}.yaml`
  if (!tool) return <Missing noun="tool" id={id} file={file} />
  const { options, chosen } = choosePart(partsOf('toolTabs'), tab)
  return (
    <>
      <PageHeader icon={Wrench} title={id} detail={file}>
        <Menu items={toolMenu(id)} />
      </PageHeader>
      <Tabs
        label="Parts of the tool"
        value={chosen.id}
        options={options}
        onChange={(next) => openPage({ kind: 'tool', id, tab: next })}
      >
        {/* The definition keeps its editor from tool to tool, since making one takes longer than a frame. */}
        <chosen.Component key={chosen.id === 'definition' ? undefined : id} id={id} tool={tool} />
      </Tabs>
    </>
  )
}
