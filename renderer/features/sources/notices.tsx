// What waits for the user's decision, on a tool's page and on the Sources page alike.
import { Link2, Link2Off } from 'lucide-react'
import type { ReactElement } from 'react'
import { linkOf, serverOf, type SourceChanges, type SourceFailure } from '#shared/format/link'
import { definitionDifferences, sourceChangesOf } from '#shared/sources/fields'
import { TrustNotice } from '../../app/trust-notice'
import { useProject } from '../../state/project'
import { Button } from '../../ui/button'
import { Menu } from '../../ui/menu'
import { Notice } from '../../ui/notice'
import { removeTool } from '../tools/actions'
import { followRename, link, relocate, sync, unlink } from './actions'

export function RemovedNotice({ id }: { id: string }): ReactElement {
  const file = useProject((project) => linkOf(project, id)?.file)
  const added = useProject((project) => sourceChangesOf(project).added)
  const renamed = added.length > 0 && (
    <Menu items={() => added.map((to) => ({ label: to.shipped.name!, run: () => followRename(id, to) }))}>
      <Button isSmall>It was renamed to…</Button>
    </Menu>
  )
  const actions = [
    { label: 'Keep it, unlinked', run: () => unlink(id) },
    { label: 'Delete it', run: () => removeTool(id) },
  ]
  return (
    <Notice tone="danger" icon={Link2Off} controls={renamed} actions={actions}>
      {`\`${id}\` is no longer in ${file}. Nothing runs until you decide.`}
    </Notice>
  )
}

export function FailureNotice({ failure: { linkId, file, kind, message } }: { failure: SourceFailure }): ReactElement {
  if (kind === 'untrusted') return <TrustNotice>{`${file} is read by running it, which needs your trust.`}</TrustNotice>
  const actions = [
    serverOf(file) === undefined && { label: 'Change the path…', run: () => relocate(linkId) },
    { label: 'Read again', run: () => sync(true) },
  ]
  return (
    <Notice tone={kind === 'absent' ? 'warning' : 'danger'} actions={actions}>
      {`${file} cannot be read. ${message}`}
    </Notice>
  )
}

export function OfferNotice({ offer }: { offer: SourceChanges['offers'][number] }): ReactElement {
  const { tool: id, file, shipped } = offer
  const differs = useProject((project) => definitionDifferences(id, shipped, project.tools[id] ?? shipped).length > 0)
  const actions = [{ label: 'Link it', run: () => link(offer) }]
  return (
    <Notice tone={differs ? 'warning' : 'accent'} icon={Link2} actions={actions}>
      {differs
        ? `\`${id}\` runs from ${file}, where its definition is not this one. Link it to see the difference.`
        : `\`${id}\` runs from ${file}. Link it, and its definition follows that file too.`}
    </Notice>
  )
}
