import { ListPlus, Split } from 'lucide-react'
import type { ReactElement } from 'react'
import { bestOf, type ImproveReport } from '#shared/coach/improvement'
import { newVariantEdit } from '#shared/coach/wording'
import type { Project } from '#shared/format/project'
import type { Variant } from '#shared/format/variant'
import { own } from '#shared/json'
import { edit } from '../../state/editing'
import { currentProject, useProject } from '../../state/project'
import { startVariant } from '../../state/variants'
import { Button } from '../../ui/button'
import { TakeWording } from '../compare/take-wording'
import { useFixLists } from '../results/fix-lists'
import { draftMore } from './actions'

/** What can follow Improve: take its wording, measure on more cases, or write a wording oneself. */
export function NextSteps({ report, project }: { report: ImproveReport; project: Project }): ReactElement {
  const { outcome, best, variant: name } = report
  const tools = useProject((current) => current.tools)
  const worstTool = useFixLists(({ lists }) => lists[0]?.rows.find(({ tool }) => tool !== null)?.tool)
  const tool = report.tool !== null && own(tools, report.tool) ? report.tool : undefined
  const hasTools = bestOf(report)?.changes.every((change) => own(tools, change.tool))
  const variant = best !== null && hasTools ? own(project.variants, best) : undefined
  const keep = (kept: Variant): void => {
    const saving = newVariantEdit(currentProject(), name ?? (tool ? `${tool}-candidate` : 'candidate'), kept)
    edit(`Keep ${saving.id}`, [saving], { open: { kind: 'variant', id: saving.id } })
  }
  const foundNothing = outcome === 'nothing-better'
  return (
    <>
      {foundNothing && (
        <Button variant="primary" icon={Split} onClick={() => startVariant(tool ?? worstTool ?? undefined)}>
          Try another wording
        </Button>
      )}
      {outcome !== 'better' && outcome !== 'incomplete' && (
        <Button variant={foundNothing ? 'default' : 'primary'} icon={ListPlus} onClick={() => draftMore(tool)}>
          Draft more cases…
        </Button>
      )}
      {variant && name && (
        <TakeWording name={name} measured={{ project, variant }} verdict={outcome === 'better' ? outcome : 'unclear'} />
      )}
      {variant && (
        <Button variant="ghost" onClick={() => keep(variant)}>
          {name ? 'Open the variant' : 'Keep as a variant'}
        </Button>
      )}
    </>
  )
}
