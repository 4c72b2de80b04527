import { Check } from 'lucide-react'
import type { ReactElement } from 'react'
import { linkOf, serverOf } from '#shared/format/link'
import { jsonEqual, own } from '#shared/json'
import { fieldsOf } from '#shared/sources/fields'
import type { ComparisonVerdict } from '#shared/statistics/inference'
import { isAdopted } from '#shared/variants/adopt'
import { ApplyButton } from '../../app/apply-button'
import type { Measured } from '../../state/apply'
import { useProject } from '../../state/project'
import { adoptVariant } from '../../state/variants'
import { Button } from '../../ui/button'
import { DoneBadge } from '../../ui/text'

interface Props {
  name: string
  measured: Measured
  verdict: ComparisonVerdict
}

/** The ways to take a wording as it was measured. Where its tools have a source file, that is where it belongs. */
export function TakeWording({ name, measured, verdict }: Props): ReactElement {
  const project = useProject((project) => project)
  const { project: then, variant } = measured
  const inFiles = Object.keys(variant.tools ?? {}).filter((id) => {
    const file = linkOf(project, id)?.file
    return file !== undefined && serverOf(file) === undefined
  })
  const hasSource = inFiles.length > 0
  const lead = verdict === 'better' ? 'primary' : 'default'
  const apply = hasSource && <ApplyButton variant={lead} wording={name} measured={measured} />
  if (isAdopted(then, variant, project)) {
    const isShipped =
      hasSource && inFiles.flatMap((id) => fieldsOf(project, id)).every(({ state }) => state === 'changed')
    return (
      <>
        <DoneBadge tone="accent">{isShipped ? 'In your source' : 'Adopted'}</DoneBadge>
        {!isShipped && apply}
      </>
    )
  }

  const current = own(project.variants, name)
  const doubts = [
    verdict === 'worse' && 'It did worse than the base.',
    current &&
      !jsonEqual(current, variant) &&
      'The variant was edited since. The wording that was compared is adopted, and the variant stays.',
  ].filter((doubt) => typeof doubt === 'string')
  return (
    <>
      {apply}
      <Button
        variant={hasSource ? 'default' : lead}
        icon={Check}
        aria-label={`Adopt ${name}`}
        title={hasSource ? 'Changes only this project, and not your code' : undefined}
        onClick={() => adoptVariant(name, then, variant, doubts)}
      >
        Adopt
      </Button>
    </>
  )
}
