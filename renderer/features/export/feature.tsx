import { FileOutput } from 'lucide-react'
import type { Feature } from '../../app/feature'
import { currentProject } from '../../state/project'
import { openExport } from './actions'
import { ExportTab } from './export-tab'
import { ZodView } from './zod-view'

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
      isEnabled: () => Object.keys(currentProject().tools).length > 0,
      run: openExport,
    },
  ],
}
