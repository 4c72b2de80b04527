import { PencilLine, Split } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Feature, ToolProps } from '../../app/feature'
import { currentPage } from '../../state/navigation'
import { Button } from '../../ui/button'
import { askToRenameVariant, newVariant } from '../../state/variants'
import { VariantPage } from './variant-page'
import { VariantsSection } from './variants-section'

function TryAnotherWording({ id }: ToolProps): ReactElement {
  return (
    <Button isSmall icon={Split} onClick={() => newVariant(id)}>
      Try another wording
    </Button>
  )
}

export const feature: Feature = {
  pages: { variant: { Component: VariantPage, isWide: true } },
  sidebarSections: [{ order: 30, Component: VariantsSection }],
  toolActions: [{ order: 10, Component: TryAnotherWording }],
  commands: [
    {
      id: 'variant.new',
      title: 'Try another wording…',
      icon: Split,
      menu: 'File',
      run: () => newVariant(currentPage().kind === 'tool' ? currentPage().id : undefined),
    },
    {
      id: 'variant.rename',
      title: 'Rename this variant…',
      icon: PencilLine,
      shortcut: 'F2',
      isEnabled: () => currentPage().kind === 'variant',
      run: () => askToRenameVariant(currentPage().id!),
    },
  ],
}
