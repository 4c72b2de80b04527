import './sources.css'
import { FileDiff, FolderGit2, RefreshCw, Undo2 } from 'lucide-react'
import { useEffect } from 'react'
import type { Feature } from '../../app/feature'
import { applyToSource } from '../../state/apply'
import { call } from '../../state/engine'
import { showDialog } from '../../ui/ask'
import { hasLinks, openSources, sync, undoApply } from './actions'
import { ApplyOverlay } from './apply-dialog'
import { LinkDialog } from './link-dialog'
import { SourcesLink, SourcesPage } from './sources-page'
import { ToolMark } from './states'
import { DescriptionState, NotShipped, ParameterState, ToolSource } from './tool-addons'

/** The user comes back from an editor, where a file may have appeared in a folder that nothing watches yet. */
function LookOnFocus(): null {
  useEffect(() => {
    const look = (): void => void (hasLinks() && call('sources.refresh', {}).catch(() => {}))
    addEventListener('focus', look)
    return () => removeEventListener('focus', look)
  }, [])
  return null
}

export const feature: Feature = {
  pages: { sources: { Component: SourcesPage } },
  sidebarLinks: [{ order: 15, Component: SourcesLink }],
  overlays: [
    { order: 20, Component: LookOnFocus },
    { order: 21, Component: ApplyOverlay },
  ],
  toolMarks: [{ order: 10, Component: ToolMark }],
  definitionHeads: [{ order: 10, Component: ToolSource }],
  descriptionAddons: [{ order: 5, Component: DescriptionState }],
  parameterAddons: [{ order: 5, Component: ParameterState }],
  resultNotices: [{ order: 10, Component: NotShipped }],
  commands: [
    {
      id: 'sources.link',
      title: 'Use the tools in my code…',
      icon: FolderGit2,
      menu: 'File',
      isEnabled: () => true,
      run: () => showDialog((close) => <LinkDialog close={close} />),
    },
    { id: 'sources.open', title: 'Sources', icon: FolderGit2, menu: 'View', run: openSources },
    {
      id: 'sources.sync',
      title: 'Sync with the sources',
      icon: RefreshCw,
      menu: 'File',
      isEnabled: hasLinks,
      run: () => sync(),
    },
    {
      id: 'sources.apply',
      title: 'Apply to source…',
      icon: FileDiff,
      menu: 'File',
      isEnabled: hasLinks,
      run: () => applyToSource(),
    },
    {
      id: 'sources.undo',
      title: 'Undo the last apply',
      icon: Undo2,
      menu: 'File',
      isEnabled: hasLinks,
      run: () => undoApply(),
    },
  ],
}
