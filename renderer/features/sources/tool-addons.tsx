import { PencilLine } from 'lucide-react'
import { useMemo, type ReactNode } from 'react'
import { linkOf } from '#shared/format/link'
import type { Path } from '#shared/json'
import { fieldsOf, sourceChangesOf, startsWith, toolState, type LinkedField } from '#shared/sources/fields'
import { notShippedNotice } from '#shared/sources/notices'
import { ApplyButton } from '../../app/apply-button'
import { useProject, useSettledProject } from '../../state/project'
import { Button } from '../../ui/button'
import { Prose } from '../../ui/text'
import { openSources } from './actions'
import { FieldView } from './field-view'
import { FailureNotice, OfferNotice, RemovedNotice } from './notices'
import { StateBadge } from './states'

/** Heads a tool's definition. Its line keeps one height, so that nothing moves under the user's typing. */
export function ToolSource({ id }: { id: string }): ReactNode {
  const linked = useProject((project) => linkOf(project, id))
  const state = useProject((project) => toolState(project, id))
  const { failures, offers } = useProject(sourceChangesOf)
  const offer = offers.find(({ tool }) => tool === id)
  if (!linked || !state) return offer && <OfferNotice offer={offer} />
  const failure = failures.find(({ file }) => file === linked.file || file === linked.link.from)
  return (
    <div className="stack">
      <div className="row source-line">
        <StateBadge state={state} />
        <Button variant="link" className="mono ellipsis" title="Show the linked sources" onClick={openSources}>
          {linked.file}
        </Button>
      </div>
      {state === 'removed' && <RemovedNotice id={id} />}
      {failure && <FailureNotice failure={failure} />}
    </div>
  )
}

function Fields({ id, isShown }: { id: string; isShown: (path: Path) => boolean }): ReactNode {
  const project = useProject((project) => project)
  const fields = useMemo(() => fieldsOf(project, id), [project, id])
  return fields.filter(({ path }) => isShown(path)).map((field) => <FieldView key={keyOf(field)} field={field} />)
}

export function keyOf({ tool, state, path }: LinkedField): string {
  return [tool, state, ...path].join('/')
}

export function DescriptionState({ id }: { id: string }): ReactNode {
  return <Fields id={id} isShown={([key]) => key === 'description'} />
}

/** A parameter shows its own keywords. What belongs to none, or to one that is gone, shows above them all. */
export function ParameterState({ id, path }: { id: string; path: Path }): ReactNode {
  const isLinked = useProject((project) => linkOf(project, id) !== undefined)
  const isShown = (field: Path): boolean => {
    const inside = field[0] === 'parameters' ? field.slice(1, -1) : []
    const owner =
      inside.length % 2 === 0 && inside.every((key, index) => index % 2 || key === 'properties') ? inside : []
    return field[0] !== 'description' && owner.length === path.length && startsWith(owner, path)
  }
  return isLinked && <Fields id={id} isShown={isShown} />
}

/** Beside the results, which would otherwise pass for those of the code that ships. */
export function NotShipped(): ReactNode {
  const notice = useSettledProject(notShippedNotice)
  return (
    notice && (
      <p className="footnote" data-tone="accent">
        <PencilLine aria-hidden />
        <span>
          <Prose text={notice} /> <ApplyButton variant="link" />
        </span>
      </p>
    )
  )
}
