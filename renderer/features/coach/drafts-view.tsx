import { Check, TriangleAlert, Undo2, X } from 'lucide-react'
import { useMemo, type ReactElement } from 'react'
import { DRAFT_KINDS } from '#shared/coach/defaults'
import {
  acceptEdits,
  casesByRequest,
  describeExpectation,
  DRAFT_SUITE,
  DRAFT_TITLES,
  draftHeadline,
  type Draft,
  type DraftReport,
} from '#shared/coach/drafts'
import { requestKey } from '#shared/language/request-key'
import { count } from '#shared/text'
import { edit } from '../../state/editing'
import { openPage } from '../../state/navigation'
import { currentProject, recall, remember, useProject, useProjectStore } from '../../state/project'
import { Button } from '../../ui/button'
import { Disclosure, Section } from '../../ui/page'
import { DoneBadge, Hint, Prose } from '../../ui/text'
import { Consultations } from './consultations'

function accept(drafts: Draft[]): void {
  const announce = drafts.length > 1 ? `Added ${count(drafts.length, 'case')}.` : undefined
  edit('Accept drafts', acceptEdits(currentProject(), drafts), { announce })
}

export function DraftsView({ runId, report }: { runId: number; report: DraftReport }): ReactElement {
  const { drafts, refusals, model, consultations } = report
  const suites = useProject((project) => project.suites)
  const known = useMemo(() => casesByRequest({ suites }), [suites])
  const dropped = useProjectStore(() => recall<string[]>(`dropped-drafts-${runId}`)) ?? []
  const acceptedAs = (draft: Draft): string | undefined => known.get(requestKey(draft.case.input!))?.id
  const toggleDropped = ({ case: { input } }: Draft): void => {
    const next = dropped.includes(input!) ? dropped.filter((other) => other !== input) : [...dropped, input!]
    remember(`dropped-drafts-${runId}`, next)
  }
  const open = drafts.filter((draft) => !acceptedAs(draft) && !dropped.includes(draft.case.input!))
  return (
    <>
      <div className="row">
        <div className="stack tight grow">
          <h2 className="headline">
            <Prose text={draftHeadline(report)} />
          </h2>
          <Hint
            text={`Read each: no check can tell whether its expectation is right. Those that you accept go to \`cases/${DRAFT_SUITE}.yaml\`, marked as model-written.`}
          />
        </div>
        {open.length > 0 && (
          <Button variant="primary" icon={Check} onClick={() => accept(open)}>
            Accept {open.length === drafts.length ? 'all' : `the other ${open.length}`}
          </Button>
        )}
      </div>
      {DRAFT_KINDS.filter((kind) => drafts.some((draft) => draft.kind === kind)).map((kind) => (
        <Section key={kind} title={DRAFT_TITLES[kind].title} hint={DRAFT_TITLES[kind].hint}>
          <ul className="list-box coach-drafts">
            {drafts
              .filter((draft) => draft.kind === kind)
              .map((draft) => (
                <DraftRow
                  key={draft.case.id}
                  draft={draft}
                  acceptedAs={acceptedAs(draft)}
                  isDropped={dropped.includes(draft.case.input!)}
                  onToggle={() => toggleDropped(draft)}
                />
              ))}
          </ul>
        </Section>
      ))}
      {refusals.length > 0 && (
        <Disclosure
          title="Left out"
          detail={String(refusals.length)}
          startsOpen={drafts.length === 0 || refusals.some(({ input }) => input === undefined)}
        >
          <ul className="list-box coach-drafts">
            {refusals.map(({ kind, input, reason }, index) => (
              <li key={index}>
                <p className="prose">{input ?? DRAFT_TITLES[kind].title}</p>
                <Hint text={reason} />
              </li>
            ))}
          </ul>
        </Disclosure>
      )}
      <Consultations model={model} consultations={consultations} />
    </>
  )
}

interface DraftRowProps {
  draft: Draft
  /** The ID of the case that it has become. */
  acceptedAs: string | undefined
  isDropped: boolean
  onToggle: () => void
}

function DraftRow({ draft, acceptedAs, isDropped, onToggle }: DraftRowProps): ReactElement {
  const { case: testCase, source, sourceInput, reason, doubt } = draft
  return (
    <li className="row" data-dropped={(isDropped && !acceptedAs) || undefined}>
      <div className="grow">
        <p className="prose draft-input">{testCase.input}</p>
        <p className="muted small prose">
          Expects <code>{describeExpectation(testCase)}</code>. {source ? `From ${source}: ${sourceInput}` : reason}
        </p>
        {doubt && (
          <p className="row tight small toned" data-tone="warning">
            <TriangleAlert aria-hidden />
            <Prose text={doubt} />
          </p>
        )}
      </div>
      {acceptedAs ? (
        <DoneBadge>Accepted</DoneBadge>
      ) : (
        !isDropped && (
          <Button isSmall icon={Check} onClick={() => accept([draft])}>
            Accept
          </Button>
        )
      )}
      {acceptedAs ? (
        <Button isSmall variant="ghost" onClick={() => openPage({ kind: 'case', id: acceptedAs })}>
          Open
        </Button>
      ) : (
        <Button isSmall variant="ghost" icon={isDropped ? Undo2 : X} onClick={onToggle}>
          {isDropped ? 'Take back' : 'Drop'}
        </Button>
      )}
    </li>
  )
}
