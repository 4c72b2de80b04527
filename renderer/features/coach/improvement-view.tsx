import { Check, CircleHelp, CircleSlash, TrendingUp } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import {
  bestOf,
  describeTrial,
  FATES,
  improveHeadline,
  REVIEW_EXAMPLES,
  type Change,
  type ImproveOutcome,
  type ImproveReport,
} from '#shared/coach/improvement'
import { caveats } from '#shared/compare/phrases'
import { describePlace } from '#shared/fix-first/phrases'
import type { Project } from '#shared/format/project'
import { clip, count, formatNumber, percent } from '#shared/text'
import { Disclosure, Section } from '../../ui/page'
import { Badge, Hint, Prose, type Look } from '../../ui/text'
import { ChangeList } from '../../ui/word-diff'
import { ComparisonDetails } from '../compare/comparison-view'
import { HeadlineCard } from '../compare/headline'
import { Consultations } from './consultations'
import { NextSteps } from './next-steps'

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
  const { outcome, comparison, proposer, heldOut, requests, budget, consultations, firstTurnNotice = [] } = report
  const best = bestOf(report)
  const basis = [
    `The search saw none of the ${count(heldOut.length, 'held-out case')}.`,
    firstTurnNotice,
    comparison ? caveats(comparison) : [],
    `The run took ${formatNumber(requests)} of its budget of ${count(budget, 'request')}.`,
  ].flat()
  return (
    <>
      <HeadlineCard {...OUTCOMES[outcome]} text={improveHeadline(report)} basis={basis}>
        <NextSteps report={report} project={project} />
      </HeadlineCard>
      {best && (
        <Section title={report.variant ? 'The new wording' : 'The best candidate'}>
          <Changes changes={best.changes} />
        </Section>
      )}
      {best && <Examples changes={best.changes} />}
      {comparison && <ComparisonDetails runId={runId} comparisons={[comparison]} />}
      <Candidates report={report} />
      <UnusableProposals report={report} />
      <Consultations model={proposer} consultations={consultations} />
    </>
  )
}

function Changes({ changes }: { changes: Change[] }): ReactElement {
  return (
    <ChangeList
      changes={changes.map((each) => ({ part: describePlace(each), before: each.before, after: each.text }))}
    />
  )
}

function Examples({ changes }: { changes: Change[] }): ReactNode {
  const examples = [...new Map(changes.flatMap((change) => change.examples).map((each) => [each.value, each])).values()]
  if (examples.length === 0) return null
  return (
    <Section title="Taken from your cases" hint={REVIEW_EXAMPLES}>
      <ul className="list-box coach-examples" tabIndex={0} aria-label="Taken from your cases">
        {examples.map(({ value, case: id }) => (
          <li key={value} className="row">
            <span className="grow">{value}</span>
            <span className="muted small mono">{id}</span>
          </li>
        ))}
      </ul>
    </Section>
  )
}

function Candidates({ report }: { report: ImproveReport }): ReactNode {
  const { candidates, working, workingRate, ending, best } = report
  if (candidates.length === 0) return null
  return (
    <Disclosure title="All candidates" detail={`${candidates.length} tried`} startsOpen={best === null}>
      <Hint
        text={`As written, ${percent(workingRate)} passed of the ${count(working.length, 'working case')}. The candidates were written for those, so these counts flatter them. ${ending}`}
      />
      {candidates.map((candidate) => (
        <div key={candidate.name} className="stack tight coach-candidate">
          <div className="row">
            <Badge tone={candidate.fate === 'kept' ? 'accent' : 'neutral'}>{FATES[candidate.fate]}</Badge>
            <span className="muted small ellipsis grow" title={candidate.reason}>
              <Prose text={`Round ${candidate.round}. ${candidate.reason}`} />
            </span>
            <span className="small">It {describeTrial(candidate)}</span>
          </div>
          <Changes changes={candidate.changes} />
        </div>
      ))}
    </Disclosure>
  )
}

function UnusableProposals({ report }: { report: ImproveReport }): ReactNode {
  const unusable = report.proposals.filter(({ flaw }) => flaw)
  if (unusable.length === 0) return null
  return (
    <Disclosure title="Proposals that could not be used" detail={count(unusable.length, 'proposal')} startsOpen>
      {unusable.map((proposal, index) => (
        <div key={index} className="stack tight coach-candidate">
          <Hint text={`${describePlace(proposal)}, round ${proposal.round}. ${proposal.flaw}`} />
          {proposal.text && <pre className="code-block">{clip(proposal.text, 2000)}</pre>}
        </div>
      ))}
    </Disclosure>
  )
}
