import { linkEdit, type Edit } from '../format/edits'
import { toFileId } from '../format/ids'
import { linkOf, serverOf, type Link } from '../format/link'
import { takenIds, type Project } from '../format/project'
import { own, unlessEmpty, withValueAt } from '../json'
import { toJson } from '../json-text'
import { entryOf } from '../maps'
import { uniqueName } from '../names'
import type { Found } from './found'
import { shortened, stemOf } from './names'

/** The edits that record where the imported tools came from, and which of the source's tools were left out. */
export function planLink(
  project: Project,
  { origin, tools }: Found,
  items: { kind: string; id: string; savedAs: string; outcome: string; existing?: object }[],
): Edit[] {
  if (!origin) return []
  const { files, ...source } = origin
  const linkId = linkIdFor(project, source.from)
  const links = new Map<string, Link>([[linkId, { ...own(project.links, linkId), ...source }]])
  const recorded = Object.entries(links.get(linkId)!.tools ?? {})
  const entries = new Map(recorded)
  const leftOut = new Set(links.get(linkId)!.leftOut)
  for (const { kind, id, savedAs, outcome, existing } of items) {
    if (kind !== 'tool') continue
    const [shipped, other] = [tools[id]!, linkOf(project, savedAs)]
    const isLinkedElsewhere = other !== undefined && other.linkId !== linkId
    if (outcome === 'same' && isLinkedElsewhere) continue
    if (outcome !== 'add' && outcome !== 'replace' && outcome !== 'same') {
      leftOut.add(shipped.name ?? id)
      continue
    }
    // Where both are kept, the old one becomes the project's own: two cannot follow one tool of the source.
    if (outcome === 'add' && existing) {
      const twin = recorded.find(([, old]) => old.file === files[id] && old.shipped.name === shipped.name)
      if (twin && entries.get(twin[0]) === twin[1]) entries.delete(twin[0])
    }
    entries.set(savedAs, { file: files[id]!, shipped })
    if (isLinkedElsewhere) {
      const link = entryOf(links, other.linkId, () => other.link)
      links.set(other.linkId, withValueAt(link, ['tools', savedAs], undefined))
    }
  }
  if (entries.size === 0) return []
  for (const { shipped } of entries.values()) leftOut.delete(shipped.name!)
  const { tools: _tools, ...rest } = withValueAt(links.get(linkId)!, ['leftOut'], unlessEmpty([...leftOut]))
  links.set(linkId, { ...rest, tools: Object.fromEntries(entries) })
  return Array.from(links, ([id, link]) => linkEdit(project, id, unlessEmpty(link.tools!) ? link : null)).filter(
    ({ before, after }) => toJson(before) !== toJson(after),
  )
}

/** The link that already has this source, or else an ID for a new one. */
export function linkIdFor(project: Project, from: string): string {
  const known = Object.keys(project.links ?? {}).find((id) => project.links![id]!.from === from)
  const last = from.split('/').findLast((segment) => /\p{L}/u.test(segment) && !/[*?{]/.test(segment)) ?? 'source'
  const name = serverOf(from) ?? stemOf(last.split('#')[0]!)
  return known ?? uniqueName(toFileId(shortened(name)), takenIds(project, 'links'))
}
