import { Scale } from 'lucide-react'
import type { Feature } from '../../app/feature'
import { currentPage } from '../../state/navigation'
import { setUpComparison } from './actions'
import { ResultPage } from './result-page'
import { SetupPage } from './setup-page'

function compareOpenVariant(): void {
  const { kind, id } = currentPage()
  setUpComparison(kind === 'variant' ? { variants: [id!] } : {})
}

export const feature: Feature = {
  pages: { compare: { Component: SetupPage, isWide: true }, comparison: { Component: ResultPage, isWide: true } },
  commands: [{ id: 'compare.setUp', title: 'Compare variants…', icon: Scale, menu: 'Run', run: compareOpenVariant }],
}
