import { FileCode, FileDiff, FolderGit2, GitBranch, Plug, Plus, RefreshCw, Undo2 } from 'lucide-react'
import { useMemo, type ReactElement, type ReactNode } from 'react'
import { linkOf, serverOf, type Link, type SourceChanges } from '#shared/format/link'
import { own } from '#shared/json'
import { linkedFields, sourceChangesOf, STATE_NAMES, type FieldState, type LinkedField } from '#shared/sources/fields'
import { count, formatNumber } from '#shared/text'
import { ApplyButton } from '../../app/apply-button'
import { runCommand } from '../../app/commands'
import { SidebarRow } from '../../app/sidebar-section'
import { useIsBusy } from '../../state/app'
import { openPage } from '../../state/navigation'
import { useProject, useSettledProject } from '../../state/project'
import { useQuery } from '../../state/query'
import { Button } from '../../ui/button'
import { Menu, type MenuItems } from '../../ui/menu'
import { Empty, Notice } from '../../ui/notice'
import { PageBody, PageHeader, Section } from '../../ui/page'
import { add, describeApplied, leaveOut, offerLeftOut, relocate, sync, undoApply, unlinkSource } from './actions'
import { FieldView } from './field-view'
import { FailureNotice, OfferNotice, RemovedNotice } from './notices'
import { StateIcon } from './states'
import { keyOf } from './tool-addons'

const MOST_SHOWN = 200

const HINTS: Record<FieldState, string> = {
  conflict: 'Nothing runs until you choose a side for each.',
  changed: 'Runs test these already. Sync saves them in the project’s files.',
  edited: 'Runs test these, but your code does not have them yet.',
}

export function SourcesLink(): ReactElement {
  const state = useSettledProject((project) => {
    const { removed, failures, added } = sourceChangesOf(project)
    const states = linkedFields(project).map((field) => field.state)
    if (states.includes('conflict')) return 'conflict'
    if (removed.length + failures.length > 0) return removed.length > 0 ? 'removed' : 'unread'
    return added.length > 0 || states.includes('changed') ? 'changed' : states[0]
  })
  return (
    <SidebarRow
      page={{ kind: 'sources' }}
      icon={<FolderGit2 aria-hidden />}
      label="Sources"
      mark={state && <StateIcon state={state} />}
    />
  )
}

export function SourcesPage(): ReactElement {
  const project = useProject((project) => project)
  const isBusy = useIsBusy()
  const fields = useMemo(() => linkedFields(project), [project])
  const links = Object.entries(project.links ?? {})
  const changes = sourceChangesOf(project)
  const removed = changes.removed.filter((id) => linkOf(project, id))
  const offers = changes.offers.filter(({ tool }) => !linkOf(project, tool))
  const isInStep = links.length > 0 && [fields, removed, changes.added, changes.failures].every(({ length }) => !length)
  const linkCode = (): Promise<void> => runCommand('sources.link')
  return (
    <>
      <PageHeader icon={FolderGit2} title="Sources" detail="The code that your tools come from">
        {links.length > 0 && (
          <>
            <Button icon={GitBranch} onClick={() => runCommand('compare.against')}>
              Compare with git…
            </Button>
            <Button icon={RefreshCw} disabled={isBusy} onClick={() => sync()}>
              Sync
            </Button>
          </>
        )}
      </PageHeader>
      <PageBody>
        {isInStep && <Notice tone="success">Every linked tool is the same as its source.</Notice>}
        <LastApply version={project.links} />
        {changes.failures.length + removed.length + offers.length > 0 && (
          <div className="stack">
            {changes.failures.map((failure) => (
              <FailureNotice key={failure.file} failure={failure} />
            ))}
            {removed.slice(0, MOST_SHOWN).map((id) => (
              <RemovedNotice key={id} id={id} />
            ))}
            {offers.slice(0, MOST_SHOWN).map((offer) => (
              <OfferNotice key={offer.tool} offer={offer} />
            ))}
          </div>
        )}
        <FieldSection state="conflict" fields={fields} />
        <FieldSection state="edited" fields={fields} />
        <FieldSection state="changed" fields={fields} />
        <NewTools added={changes.added} />
        {links.length === 0 ? (
          <Empty
            icon={FolderGit2}
            title="No source is linked"
            hint="Link the code that defines your tools, and each run tests what it says now."
          >
            <Button variant="primary" onClick={linkCode}>
              Use the tools in my code
            </Button>
          </Empty>
        ) : (
          <Section
            title="Linked"
            actions={
              <Button isSmall variant="ghost" icon={Plus} onClick={linkCode}>
                Link more
              </Button>
            }
          >
            <div className="list-box source-list">
              {links.map(([id, link]) => (
                <LinkRow key={id} id={id} link={link} />
              ))}
            </div>
          </Section>
        )}
      </PageBody>
    </>
  )
}

function LastApply({ version }: { version: unknown }): ReactNode {
  const applied = useQuery('apply.last', {}, version).data
  const when = applied && new Date(applied.at).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })
  return (
    applied && (
      <Notice icon={FileDiff} actions={[{ label: 'Undo the apply', icon: Undo2, run: () => undoApply(applied.at) }]}>
        {`The last apply wrote ${describeApplied(applied)}, on ${when}.`}
      </Notice>
    )
  )
}

function FieldSection({ state, fields }: { state: FieldState; fields: LinkedField[] }): ReactNode {
  const shown = fields.filter((field) => field.state === state)
  if (shown.length === 0) return null
  return (
    <Section
      title={STATE_NAMES[state]}
      hint={HINTS[state]}
      actions={state === 'edited' && <ApplyButton isSmall variant="primary" />}
    >
      <div className="list-box source-list">
        {shown.slice(0, MOST_SHOWN).map((field) => (
          <FieldView key={keyOf(field)} field={field} owner={<Owner field={field} />} />
        ))}
      </div>
      {shown.length > MOST_SHOWN && <p className="muted">And {formatNumber(shown.length - MOST_SHOWN)} more.</p>}
    </Section>
  )
}

function Owner({ field: { tool, state } }: { field: LinkedField }): ReactElement {
  const isTool = useProject((project) => own(project.tools, tool) !== undefined)
  return (
    <>
      <StateIcon state={state} />
      <Button variant="link" className="mono" disabled={!isTool} onClick={() => openPage({ kind: 'tool', id: tool })}>
        {tool}
      </Button>
    </>
  )
}

function NewTools({ added }: Pick<SourceChanges, 'added'>): ReactNode {
  const choices = (tools: typeof added, suffix = ''): ReactElement => (
    <>
      <Button isSmall variant="ghost" onClick={() => leaveOut(tools)}>
        Leave{suffix} out
      </Button>
      <Button isSmall icon={Plus} onClick={() => add(tools)}>
        Add{suffix}
      </Button>
    </>
  )
  if (added.length === 0) return null
  return (
    <Section
      title="New in the source"
      hint="Runs do not offer these to the model yet."
      actions={added.length > 1 && choices(added, ' all')}
    >
      <div className="list-box source-list">
        {added.slice(0, MOST_SHOWN).map((tool) => (
          <div key={`${tool.file}#${tool.shipped.name}`} className="row">
            <code>{tool.shipped.name}</code>
            <span className="muted small ellipsis grow">{tool.shipped.description}</span>
            {choices([tool])}
          </div>
        ))}
      </div>
    </Section>
  )
}

function LinkRow({ id, link: { from, tools = {}, leftOut = [] } }: { id: string; link: Link }): ReactElement {
  const isServer = serverOf(from) !== undefined
  const Icon = isServer ? Plug : FileCode
  const menu: MenuItems = () => [
    { label: 'Read everything again', run: () => sync(true) },
    { label: 'Change the path…', isDisabled: isServer, run: () => relocate(id) },
    { label: 'Offer the left-out tools again', isDisabled: leftOut.length === 0, run: () => offerLeftOut(id) },
    'separator',
    { label: 'Unlink', isDanger: true, run: () => unlinkSource(id) },
  ]
  return (
    <div className="row">
      <Icon className="muted" aria-hidden />
      <code className="ellipsis grow">{from}</code>
      <span className="muted small">
        {count(Object.keys(tools).length, 'tool')}
        {leftOut.length > 0 && `, ${formatNumber(leftOut.length)} left out`}
      </span>
      <Menu items={menu} />
    </div>
  )
}
