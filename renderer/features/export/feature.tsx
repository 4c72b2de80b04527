import { FileOutput, Plug } from 'lucide-react'
import type { Feature } from '../../app/feature'
import { currentProject } from '../../state/project'
import { openExport } from './actions'
import { ExportTab } from './export-tab'
import { showServing } from './serve-dialog'
import { ZodView } from './zod-view'

const hasTools = (): boolean => Object.keys(currentProject().tools).length > 0

export const feature: Feature = {
  toolTabs: [{ id: 'export', title: 'Export', order: 30, Component: ExportTab }],
  parameterViews: [{ id: 'zod', title: 'Zod', order: 30, Component: ZodView }],
  commands: [
    {
      id: 'export.open',
      title: 'Export the tools…',
      icon: FileOutput,
      menu: 'File',
      shortcut: 'Mod+Shift+E',
      isEnabled: hasTools,
      run: openExport,
    },
    {
      id: 'export.serve',
      title: 'Serve the tools over MCP…',
      icon: Plug,
      menu: 'File',
      isEnabled: hasTools,
      run: () => showServing({}),
    },
  ],
}
