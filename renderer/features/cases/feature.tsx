import { MessageSquarePlus, PencilLine } from 'lucide-react'
import type { Feature } from '../../app/feature'
import { currentPage } from '../../state/navigation'
import { askToRenameCase, newCase } from './actions'
import { CasePage } from './case-page'
import { CasesSection } from './cases-section'

export const feature: Feature = {
  pages: { case: { Component: CasePage } },
  sidebarSections: [{ order: 20, Component: CasesSection }],
  commands: [
    { id: 'case.new', title: 'New case…', icon: MessageSquarePlus, menu: 'File', run: () => newCase() },
    {
      id: 'case.rename',
      title: 'Rename this case…',
      icon: PencilLine,
      shortcut: 'F2',
      isEnabled: () => currentPage().kind === 'case',
      run: () => askToRenameCase(currentPage().id!),
    },
  ],
}
