import { Check } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Comparison } from '#shared/compare/comparison'
import type { Project } from '#shared/format/project'
import { jsonEqual, own } from '#shared/json'
import { isAdopted } from '#shared/variants/adopt'
import { useProject } from '../../state/project'
import { Button } from '../../ui/button'
import { adoptVariant } from '../../state/variants'
import { DoneBadge } from '../../ui/text'

/** Adopts the wording as it stood in `compared`, the project at the time of the comparison. */
export function AdoptButton({ comparison, compared }: { comparison: Comparison; compared: Project }): ReactElement {
  const { variant: name, verdict } = comparison
  const project = useProject((project) => project)
  const variant = own(compared.variants, name) ?? {}
  if (isAdopted(compared, variant, project)) return <DoneBadge tone="accent">Adopted</DoneBadge>

  const current = own(project.variants, name)
  const doubts = [
    verdict === 'worse' && 'It did worse than the base.',
    current &&
      !jsonEqual(current, variant) &&
      'The variant was edited since. The wording that was compared is adopted, and the variant stays.',
  ].filter((doubt) => typeof doubt === 'string')
  return (
    <Button
      variant={verdict === 'better' ? 'primary' : 'default'}
      icon={Check}
      aria-label={`Adopt ${name}`}
      onClick={() => adoptVariant(name, compared, variant, doubts)}
    >
      Adopt
    </Button>
  )
}
