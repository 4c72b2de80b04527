// What the user decides about a source's changes, each as edits.
import { UserError } from '../errors'
import { applyEdits, linkEdit, toolEdit, type Edit } from '../format/edits'
import { toFileId } from '../format/ids'
import { linkOf, serverOf, type FieldChange, type Link, type SourceChanges } from '../format/link'
import { takenIds, toolNamed, type Project } from '../format/project'
import { linkIdFor } from '../import/linking'
import { shortened } from '../import/names'
import { own, unlessEmpty, withValueAt } from '../json'
import { entryOf } from '../maps'
import { nameClaimer, uniqueName } from '../names'
import { changeTool } from '../refactor/refactor'
import { recordInstructions, takeInstructions } from './instructions'
import { spelledOut } from './merge'

export type Side = 'here' | 'source'
type Added = SourceChanges['added'][number]

/** The edits of several steps, each of which sees the project as those before it left it. */
export function inTurn<Item>(project: Project, items: Item[], step: (project: Project, item: Item) => Edit[]): Edit[] {
  let current = project
  return items.flatMap((item) => {
    const edits = step(current, item)
    current = applyEdits(current, edits)
    return edits
  })
}

/** Settles a conflict. The side that is kept here counts as edited here from then on. */
export function settleConflict(project: Project, change: FieldChange, side: Side): Edit[] {
  const { tool: id, path, source } = change
  const taken = side === 'source' ? revertField(project, change) : []
  if (serverOf(id) !== undefined) return [...taken, recordInstructions(project, change)]
  const { linkId, link, shipped } = linkOf(project, id)!
  const record = withValueAt(link, ['tools', id, 'shipped'], withValueAt(spelledOut(id, shipped), path, source))
  return [...taken, linkEdit(project, linkId, record)]
}

/** Puts the source's value back into a field. */
export function revertField(project: Project, change: FieldChange): Edit[] {
  const { tool: id, path, source } = change
  if (serverOf(id) !== undefined) return [takeInstructions(project, change)]
  const tool = toolNamed(project, id)
  const whole = path[0] === 'parameters' ? { ...tool, parameters: spelledOut(id, tool).parameters } : tool
  return changeTool(project, id, withValueAt(whole, path, source))
}

/** A name that another tool has gets a number, since a model cannot be offered both. */
export function addTools(project: Project, added: Added[]): Edit[] {
  const claimId = nameClaimer(takenIds(project, 'tools'))
  const names = new Set(Object.entries(project.tools).map(([id, { name = id }]) => name))
  const links = new Map<string, Link>()
  const edits = added.map(({ linkId, file, shipped }) => {
    const name = names.has(shipped.name!) ? uniqueName(shipped.name!, names, '_') : shipped.name!
    const id = claimId(toFileId(shortened(name)))
    names.add(name)
    links.set(linkId, withValueAt(links.get(linkId) ?? project.links![linkId]!, ['tools', id], { file, shipped }))
    return toolEdit(project, id, { ...shipped, name })
  })
  return [...edits, ...Array.from(links, ([id, link]) => linkEdit(project, id, link))]
}

export function leaveOutTools(project: Project, added: Added[]): Edit[] {
  const names = new Map<string, string[]>()
  for (const { linkId, shipped } of added) entryOf(names, linkId, () => []).push(shipped.name!)
  return Array.from(names, ([id, more]) => {
    const link = project.links![id]!
    return linkEdit(project, id, { ...link, leftOut: [...(link.leftOut ?? []), ...more] })
  })
}

/** Says that a tool which seems removed is a new one of the source. The next merge brings the rest of it. */
export function followRename(project: Project, id: string, { linkId, file, shipped }: Added): Edit[] {
  const old = linkOf(project, id)!
  const tool = toolNamed(project, id)
  const entry = { file, shipped: { ...old.shipped, name: shipped.name } }
  const leave = old.linkId === linkId ? [] : unlinkTool(project, id)
  return [
    ...changeTool(project, id, { ...tool, name: shipped.name }),
    ...leave,
    linkEdit(project, linkId, withValueAt(project.links![linkId]!, ['tools', id], entry)),
  ]
}

/** Nobody knows which side changed since the import, so the record holds no wording, and a difference is a conflict. */
export function acceptOffer(project: Project, { tool: id, file, shipped }: SourceChanges['offers'][number]): Edit[] {
  const linkId = linkIdFor(project, file)
  const link = own(project.links, linkId) ?? { from: file }
  const entry = { file, shipped: { name: shipped.name, code: shipped.code } }
  return [linkEdit(project, linkId, withValueAt(link, ['tools', id], entry))]
}

/** The tool stays, as the project's own. A link that has no tool left goes. */
export function unlinkTool(project: Project, id: string): Edit[] {
  const linked = linkOf(project, id)
  if (!linked) throw new UserError(`The tool \`${id}\` is not linked.`)
  const link = withValueAt(linked.link, ['tools', id], undefined)
  const leftOut = [...(link.leftOut ?? []), linked.shipped.name ?? id]
  return [linkEdit(project, linked.linkId, unlessEmpty(link.tools!) ? { ...link, leftOut } : null)]
}
