import type { Applied } from '#shared/api/apply'
import type { SyncReport } from '#shared/api/sources'
import { linkEdit, type Edit } from '#shared/format/edits'
import { linkOf, type FieldChange, type SourceChanges } from '#shared/format/link'
import type { Project } from '#shared/format/project'
import { own, unlessEmpty, withValueAt } from '#shared/json'
import * as decisions from '#shared/sources/decisions'
import { fieldName } from '#shared/sources/fields'
import { count, listNames } from '#shared/text'
import { edit } from '../../state/editing'
import { currentPage, openPage } from '../../state/navigation'
import { currentProject } from '../../state/project'
import { callSaved } from '../../state/saving'
import { askText } from '../../ui/ask'
import { toast } from '../../ui/toast'

type Added = SourceChanges['added']

export function openSources(): void {
  openPage({ kind: 'sources' })
}

function decide(label: string, announce: string, editsFor: (project: Project) => Edit[]): void {
  edit(label, editsFor(currentProject()), { announce })
}

export async function sync(force = false): Promise<void> {
  const report = await callSaved('sources.sync', { force })
  const page = currentPage()
  const newId = page.kind === 'tool' && own(report.newIds, page.id ?? '')
  if (newId) openPage({ ...page, id: newId })
  const waits = report.conflicts.length + report.removed.length + report.added.length + report.failures.length > 0
  if (waits) openSources()
  toast(describeSync(report, waits))
}

function describeSync({ merged }: SyncReport, waits: boolean): string {
  if (merged.length > 0) return `Merged ${count(merged.length, 'change')} from the source.`
  return waits ? 'Nothing could be merged without you.' : 'The source has not changed.'
}

export function describeApplied({ descriptions, files }: Applied): string {
  return `${count(descriptions, 'description')} in ${listNames(files, 3)}`
}

export async function undoApply(at?: string): Promise<void> {
  toast(`Put back ${describeApplied(await callSaved('apply.undo', { at }))}.`)
}

export function settle(change: FieldChange, side: decisions.Side): void {
  const outcome = side === 'here' ? 'Kept your' : 'Took the source’s'
  decide('Settle a conflict', `${outcome} ${fieldName(change.path)}.`, (project) =>
    decisions.settleConflict(project, change, side),
  )
}

export function revert(change: FieldChange): void {
  decide('Revert to the source', `Took the source’s ${fieldName(change.path)}.`, (project) =>
    decisions.revertField(project, change),
  )
}

function namesOf(added: Added): string {
  return listNames(
    added.map(({ shipped }) => shipped.name!),
    3,
  )
}

export function add(added: Added): void {
  decide('Add tools', `Added ${namesOf(added)}.`, (project) => decisions.addTools(project, added))
}

export function leaveOut(added: Added): void {
  decide('Leave tools out', `Left out ${namesOf(added)}.`, (project) => decisions.leaveOutTools(project, added))
}

export function offerLeftOut(linkId: string): void {
  const project = currentProject()
  edit('Offer tools again', [linkEdit(project, linkId, withValueAt(project.links![linkId]!, ['leftOut'], undefined))])
}

export function followRename(id: string, to: Added[number]): void {
  decide('Follow a rename', `\`${id}\` is now ${namesOf([to])}.`, (project) => decisions.followRename(project, id, to))
}

export function link(offer: SourceChanges['offers'][number]): void {
  decide('Link a tool', `Linked \`${offer.tool}\` to ${offer.file}.`, (project) =>
    decisions.acceptOffer(project, offer),
  )
}

export function unlink(id: string): void {
  const { file } = linkOf(currentProject(), id)!
  decide('Unlink a tool', `\`${id}\` no longer follows ${file}.`, (project) => decisions.unlinkTool(project, id))
}

export function unlinkSource(linkId: string): void {
  const { from } = currentProject().links![linkId]!
  decide('Unlink a source', `The tools stay, and no longer follow ${from}.`, (project) => [
    linkEdit(project, linkId, null),
  ])
}

export async function relocate(linkId: string): Promise<void> {
  const from = await askText({
    title: 'Where is this source now?',
    label: 'Path',
    hint: 'A file, a folder, a glob or `FILE#factory`, from the project’s folder. Each tool is found again by its name.',
    initial: currentProject().links![linkId]!.from,
    action: 'Change',
  })
  const project = currentProject()
  if (from) edit('Move a source', [linkEdit(project, linkId, { ...project.links![linkId]!, from })])
}

export function hasLinks(): boolean {
  return unlessEmpty(currentProject().links ?? {}) !== undefined
}
