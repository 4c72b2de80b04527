import { Check, CircleHelp, CircleSlash, TrendingUp } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { bestOf, improveHeadline, type ImproveReport, type ImproveOutcome } from '#shared/coach/improvement'
import { hasSameWording, newVariantEdit, passagesOf, type Wording } from '#shared/coach/wording'
import { caveats, points } from '#shared/compare/phrases'
import type { Project } from '#shared/format/project'
import type { Tool } from '#shared/format/tool'
import { own } from '#shared/json'
import { overlayTool } from '#shared/runs/applied-variant'
import { count, formatNumber, percent } from '#shared/text'
import { ApplyButton } from '../../app/apply-button'
import { edit } from '../../state/editing'
import { currentProject, useProject } from '../../state/project'
import { Button } from '../../ui/button'
import { Disclosure, Section } from '../../ui/page'
import { Badge, DoneBadge, Hint, type Look } from '../../ui/text'
import { ChangeList } from '../../ui/word-diff'
import { ComparisonDetails } from '../compare/comparison-view'
import { adoptVariant } from '../../state/variants'
import { HeadlineCard } from '../compare/headline'
import { Consultations } from './consultations'

const OUTCOMES: Record<ImproveOutcome, Look> = {
  better: { icon: TrendingUp, tone: 'success' },
  unclear: { icon: CircleHelp, tone: 'neutral' },
  'nothing-better': { icon: CircleSlash, tone: 'neutral' },
  'nothing-to-fix': { icon: Check, tone: 'neutral' },
  incomplete: { icon: CircleSlash, tone: 'neutral' },
}

interface ImprovementProps {
  report: ImproveReport
  /** As the run saw it, with the candidates as its variants. */
  project: Project
}

export function ImprovementView({ runId, report, project }: ImprovementProps & { runId: number }): ReactElement {
  const { outcome, comparison, proposer, heldOut, requests, budget, consultations } = report
  const best = bestOf(report)
  const tool = project.tools[report.tool]!
  const basis = [
    `The proposer, \`${proposer}\`, was shown none of the ${count(heldOut.length, 'held-out case')}.`,
    ...(comparison ? caveats(comparison) : []),
    `The run took ${formatNumber(requests)} of its budget of ${count(budget, 'request')}.`,
  ]
  return (
    <>
      <HeadlineCard {...OUTCOMES[outcome]} text={improveHeadline(report)} basis={basis}>
        <Decision report={report} project={project} />
      </HeadlineCard>
      {best && (
        <Section
          title={report.variant ? 'The new wording' : 'The best candidate'}
          hint={best.reason && `The proposer’s reason: ${best.reason}`}
        >
          <WordingDiff tool={tool} wording={best.wording} />
        </Section>
      )}
      {comparison && <ComparisonDetails runId={runId} comparisons={[comparison]} />}
      <Candidates report={report} tool={tool} />
      <Consultations model={proposer} consultations={consultations} />
    </>
  )
}

function Decision({ report, project }: ImprovementProps): ReactNode {
  const current = useProject(({ tools }) => own(tools, report.tool))
  const variant = report.best === null ? undefined : own(project.variants, report.best)
  if (!variant || !current) return null
  const measured = project.tools[report.tool]!
  if (hasSameWording(current, overlayTool(measured, own(variant.tools, report.tool))))
    return <DoneBadge>Adopted</DoneBadge>

  const openVariant = (): void => {
    const saving = newVariantEdit(currentProject(), report.variant ?? `${report.tool}-candidate`, variant)
    edit(`Keep ${saving.id}`, [saving], { open: { kind: 'variant', id: saving.id } })
  }
  const { variant: name } = report
  return (
    <>
      <Button onClick={openVariant}>{name ? 'Open the variant' : 'Keep as a variant'}</Button>
      {name && (
        <Button
          variant={report.outcome === 'better' ? 'primary' : 'default'}
          icon={Check}
          onClick={() => adoptVariant(name, project, variant)}
        >
          Adopt
        </Button>
      )}
      {name && <ApplyButton wording={name} measured={{ project, variant }} />}
    </>
  )
}

function WordingDiff({ tool, wording }: { tool: Tool; wording: Wording }): ReactElement {
  const changes = passagesOf(tool)
    .filter(({ path }) => path in wording)
    .map(({ path, parameter, text }) => ({
      part: parameter === null ? 'Description' : `\`${parameter}\``,
      before: text,
      after: wording[path]!,
    }))
  return <ChangeList changes={changes} />
}

function Candidates({ report, tool }: { report: ImproveReport; tool: Tool }): ReactNode {
  const { candidates, working, workingRate, ending, best } = report
  if (candidates.length === 0) return null
  return (
    <Disclosure title="All candidates" detail={`${candidates.length} tried`} startsOpen={best === null}>
      <Hint
        text={`As written, ${percent(workingRate)} passed of the ${count(working.length, 'working case')}. The candidates were written for those, so these rates flatter them. ${ending}`}
      />
      {candidates.map(({ name, round, rate, delta, reason, wording }) => (
        <div key={name} className="stack tight coach-candidate">
          <div className="row">
            <h3>{name}</h3>
            {name === best && <Badge tone="accent">best</Badge>}
            <span className="muted small ellipsis grow" title={reason}>
              Round {round}. {reason}
            </span>
            <span className="small">
              {percent(rate)} passed, {points(delta)} points
            </span>
          </div>
          <WordingDiff tool={tool} wording={wording} />
        </div>
      ))}
    </Disclosure>
  )
}
