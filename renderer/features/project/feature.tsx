import { Settings2 } from 'lucide-react'
import type { Feature } from '../../app/feature'
import { openPage } from '../../state/navigation'
import { SidebarRow } from '../../app/sidebar-section'
import { FilePage } from './file-page'
import { ProjectPage } from './project-page'

export const feature: Feature = {
  pages: { project: { Component: ProjectPage }, file: { Component: FilePage } },
  sidebarLinks: [
    {
      order: 10,
      Component: () => (
        <SidebarRow page={{ kind: 'project' }} icon={<Settings2 aria-hidden />} label="Prompt and settings" />
      ),
    },
  ],
  commands: [
    {
      id: 'project.settings',
      title: 'Prompt and settings',
      icon: Settings2,
      menu: 'View',
      shortcut: 'Mod+,',
      run: () => openPage({ kind: 'project' }),
    },
  ],
}
