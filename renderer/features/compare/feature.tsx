import { GitBranch, Scale } from 'lucide-react'
import type { Feature } from '../../app/feature'
import { currentPage } from '../../state/navigation'
import { setUpComparison, startAsSetUp, useSetup } from './actions'
import { ResultPage } from './result-page'
import { SetupPage } from './setup-page'

function compareOpenVariant(): void {
  const { kind, id } = currentPage()
  setUpComparison(kind === 'variant' ? { variants: [id!] } : {})
}

export const feature: Feature = {
  pages: { compare: { Component: SetupPage, isWide: true }, comparison: { Component: ResultPage, isWide: true } },
  commands: [
    { id: 'compare.setUp', title: 'Compare variants…', icon: Scale, menu: 'Run', run: compareOpenVariant },
    {
      id: 'compare.against',
      title: 'Compare with a git ref…',
      icon: GitBranch,
      menu: 'Run',
      run: () => setUpComparison({ against: useSetup.getState().request.against ?? 'HEAD', variants: [] }),
    },
    {
      // These pages hide the results panel, so the shortcut that runs goes to the comparison.
      id: 'compare.next',
      title: 'Set up or start this comparison',
      icon: Scale,
      shortcut: 'Mod+Enter',
      isEnabled: () => ['variant', 'compare'].includes(currentPage().kind),
      run: () => (currentPage().kind === 'compare' ? startAsSetUp() : compareOpenVariant()),
    },
  ],
}
