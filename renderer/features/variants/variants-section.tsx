import { Plus, Scale, Split } from 'lucide-react'
import type { ReactElement } from 'react'
import { useShallow } from 'zustand/react/shallow'
import { useProject } from '../../state/project'
import { IconButton } from '../../ui/button'
import { SidebarRow, SidebarSection } from '../../app/sidebar-section'
import { setUpComparison } from '../compare/actions'
import { newVariant, variantPage } from '../../state/variants'
import { variantMenu } from './menu'

export function VariantsSection(): ReactElement {
  const names = useProject(useShallow((project) => Object.keys(project.variants).sort()))
  const actions = (
    <>
      <IconButton isSmall icon={Scale} label="Compare variants" onClick={() => setUpComparison()} />
      <IconButton isSmall icon={Plus} label="New variant" onClick={() => newVariant()} />
    </>
  )
  return (
    <SidebarSection
      title="Variants"
      actions={actions}
      items={names}
      pageOf={(name) => variantPage(name)}
      renderRow={(name) => (
        <SidebarRow page={variantPage(name)} icon={<Split aria-hidden />} label={name} menu={variantMenu(name)} />
      )}
      empty="Add a wording to A/B test."
    />
  )
}
