import './variants.css'
import { Check, Scale, Split } from 'lucide-react'
import { useState, type ReactElement } from 'react'
import { modelLabel } from '#shared/format/settings'
import { own } from '#shared/json'
import { changesNothing } from '#shared/variants/overlay'
import { ApplyButton } from '../../app/apply-button'
import { useIsBusy } from '../../state/app'
import { useProject, useSettledProject } from '../../state/project'
import { useQuery } from '../../state/query'
import { useModels } from '../../state/results'
import { Button } from '../../ui/button'
import { Menu } from '../../ui/menu'
import { Notice } from '../../ui/notice'
import { PageBody, PageHeader } from '../../ui/page'
import { Tabs } from '../../ui/tabs'
import { compareNow, setUpComparison } from '../compare/actions'
import { PastComparisons } from '../compare/past-comparisons'
import { Missing } from '../project/missing'
import { adoptVariant } from '../../state/variants'
import { variantMenu } from './menu'
import { PromptWording } from './prompt-wording'
import { ToolWording } from './tool-wording'

const PARTS = [
  { value: 'tools', label: 'Tools' },
  { value: 'prompt', label: 'System prompt and routing' },
  { value: 'comparisons', label: 'Comparisons' },
] as const

export function VariantPage({ id: name, tab: tool }: { id: string; tab?: string }): ReactElement {
  const variant = useProject((project) => own(project.variants, name))
  const isAboutPrompt = variant && !variant.tools && !changesNothing(variant) && tool === undefined
  const [part, setPart] = useState<(typeof PARTS)[number]['value']>(isAboutPrompt ? 'prompt' : 'tools')
  const settled = useSettledProject((project) => own(project.variants, name))
  const refusal = useQuery('compare.checkVariant', variant ? { variant: name } : null, settled).data
  const [models, isBusy] = [useModels(), useIsBusy()]
  const file = `variants/${name}.yaml`
  if (!variant) return <Missing noun="variant" id={name} file={file} />
  return (
    <>
      <PageHeader icon={Split} title={name} detail={file}>
        <Button icon={Check} disabled={changesNothing(variant)} onClick={() => adoptVariant(name)}>
          Adopt
        </Button>
        <ApplyButton wording={name} disabled={changesNothing(variant)} />
        <Button onClick={() => setUpComparison({ variants: [name] })}>Compare…</Button>
        <Button
          variant="primary"
          icon={Scale}
          title={`Run all cases in both wordings, on ${models.map(modelLabel).join(' and ')}`}
          disabled={isBusy || changesNothing(variant)}
          onClick={() => compareNow(name)}
        >
          Compare now
        </Button>
        <Menu items={variantMenu(name)} />
      </PageHeader>
      <Tabs label="Parts of the variant" value={part} options={PARTS} onChange={setPart}>
        <PageBody>
          {part === 'tools' && <ToolWording name={name} variant={variant} chosen={tool} />}
          {part === 'prompt' && <PromptWording name={name} variant={variant} />}
          {part === 'comparisons' && <PastComparisons variant={name} />}
        </PageBody>
        {refusal && (
          <div className="variant-refusal">
            <Notice tone="warning">{refusal}</Notice>
          </div>
        )}
      </Tabs>
    </>
  )
}
