import { useEffect, type ReactElement } from 'react'
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels'
import { firstPage, openPage, showPanel, useNavigation } from '../state/navigation'
import { Tabs } from '../ui/tabs'
import { Banners } from './banners'
import { Boundary } from './boundary'
import { pageKind, partsOf } from './feature'
import { Sidebar } from './sidebar'
import { choosePart, renderParts } from './slot'
import { StatusBar } from './status-bar'

export function Workbench(): ReactElement {
  const isWide = useNavigation(({ page }) => pageKind(page.kind)?.isWide === true)
  const outer = useDefaultLayout({ id: 'workbench', storage: localStorage })
  const inner = useDefaultLayout({ id: 'page', panelIds: isWide ? ['page'] : ['page', 'panel'], storage: localStorage })
  return (
    <div className="workbench">
      <Banners />
      <Group className="panes" {...outer}>
        <Panel id="sidebar" defaultSize={228} minSize={170} maxSize={420} groupResizeBehavior="preserve-pixel-size">
          <Sidebar />
        </Panel>
        <Separator className="pane-separator" aria-label="Resize the sidebar" />
        <Panel id="rest">
          <Group {...inner}>
            <Panel id="page" minSize={400}>
              <CurrentPage />
            </Panel>
            {!isWide && <Separator className="pane-separator" aria-label="Resize the side panel" />}
            {!isWide && (
              <Panel id="panel" defaultSize="41%" minSize={320}>
                <SidePanel />
              </Panel>
            )}
          </Group>
        </Panel>
      </Group>
      <StatusBar />
      {renderParts(partsOf('overlays'), {})}
    </div>
  )
}

function CurrentPage(): ReactElement {
  const page = useNavigation((state) => state.page)
  const kind = pageKind(page.kind)
  useEffect(() => {
    if (!kind) openPage(firstPage())
  }, [kind])
  return (
    <main className="page" tabIndex={-1}>
      <Boundary resetKey={page}>
        {kind && <kind.Component key={kind.isReused ? undefined : page.id} id={page.id ?? ''} tab={page.tab} />}
      </Boundary>
    </main>
  )
}

function SidePanel(): ReactElement {
  const { options, chosen } = choosePart(
    partsOf('panels'),
    useNavigation((state) => state.panel),
  )
  return (
    <aside className="side-panel" aria-label="Side panel">
      <Tabs label="Side panel" value={chosen.id} options={options} onChange={showPanel}>
        <Boundary resetKey={chosen}>
          <chosen.Component />
        </Boundary>
      </Tabs>
    </aside>
  )
}
