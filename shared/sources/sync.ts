import { applyEdits, linkEdit, toolEdit, type Edit } from '../format/edits'
import {
  linkedTools,
  NO_CHANGES,
  type Link,
  type LinkedTool,
  type SourceChanges,
  type SourceTool,
  serverOf,
} from '../format/link'
import { takenIds, type Project } from '../format/project'
import { definitionOf, type Tool } from '../format/tool'
import { own, unlessEmpty, withValueAt } from '../json'
import { toJson } from '../json-text'
import { memoize } from '../maps'
import { detectMoves } from '../refactor/detect'
import { followInBody, referenceEdits, type ToolChange } from '../refactor/references'
import { instructionsField, recordInstructions, takeInstructions } from './instructions'
import { mergeTool } from './merge'
import { pairTools } from './pairing'

/** What one link's source holds now. */
export interface Reading {
  tools: SourceTool[]
  /** A server's, which are empty where it has none. */
  instructions?: string
  /** The files that could not be read. Their tools stay as they were. */
  failures: Omit<SourceChanges['failures'][number], 'linkId'>[]
}

/**
 * By a link's `from`. A link that has not been read is taken to be unchanged. It also holds the modules that tools with
 * no link run from.
 */
export type Readings = Record<string, Reading>

export interface Sync {
  /** The project as its sources define it now, with the edits made here. */
  project: Project
  /** What would bring the files to that state. */
  edits: Edit[]
}

type Recorded = LinkedTool & { id: string }
type Found = SourceTool & { linkId: string }

const textOf = memoize((tool: Tool) => toJson(tool))
const definitionText = memoize((tool: Tool) => toJson(definitionOf('', tool)))

/** Merges what the sources say now into the project. It is pure: nothing is read and nothing is saved. */
export function planSync(project: Project, readings: Readings): Sync {
  if (!unlessEmpty(readings)) return { project, edits: [] }
  const read = Object.entries(project.links ?? {}).flatMap(([linkId, link]) => {
    const reading = own(readings, link.from)
    return reading ? [{ linkId, link, reading }] : []
  })
  const changes: SourceChanges = { ...NO_CHANGES, merged: [], conflicts: [], removed: [] }
  changes.failures = read.flatMap(({ linkId, reading }) => reading.failures.map((failure) => ({ ...failure, linkId })))
  const drafts = new Map(read.map(({ linkId }) => [linkId, new Map<string, SourceTool>()]))
  const leftOut = new Map(read.map(({ linkId, link }) => [linkId, new Set(link.leftOut)]))

  const recorded: Recorded[] = []
  const taken = new Set(takenIds(project, 'tools'))
  for (const [recordedId, linked] of linkedTools(project)) {
    const { linkId, link, file, shipped } = linked
    if (!drafts.has(linkId)) continue
    const id = taken.has(recordedId) ? recordedId : heirOf(project, shipped)
    if (id === undefined) {
      leftOut.get(linkId)!.add(shipped.name ?? recordedId)
      continue
    }
    drafts.get(linkId)!.set(id, { file, shipped })
    const isUnread = changes.failures.some((each) => each.linkId === linkId && [file, link.from].includes(each.file))
    if (!isUnread) recorded.push({ ...linked, id })
  }
  const known = new Set(recorded.map(({ file, shipped }) => toJson([file, shipped.name])))
  const listed = read.flatMap(({ linkId, reading }) =>
    reading.tools
      .filter(({ file, shipped: { name } }) => !leftOut.get(linkId)!.has(name!) || known.has(toJson([file, name])))
      .map((tool): Found => ({ ...tool, linkId })),
  )

  const found = withoutRepeats(listed, recorded)

  const pairs = pairTools(recorded, found)
  const edits: Edit[] = []
  const toolChanges: ToolChange[] = []
  for (const old of recorded) {
    const { id } = old
    const [now, here] = [pairs.get(old), own(project.tools, id)]
    if (!now) changes.removed.push(id)
    if (!now || !here) continue
    let { shipped } = old
    if (textOf(shipped) !== textOf(now.shipped)) {
      const merge = mergeTool(id, shipped, now.shipped, here)
      shipped = merge.shipped
      changes.merged.push(...merge.merged)
      changes.conflicts.push(...merge.conflicts)
      const moves = detectMoves(here.parameters, merge.tool.parameters)
      if (merge.tool !== here) edits.push(toolEdit(project, id, followInBody(merge.tool, moves)))
      toolChanges.push({ id, newId: id, newName: merge.tool.name ?? id, moves })
    }
    if (now.file !== old.file) changes.merged.push({ tool: id, path: ['file'], base: old.file, source: now.file })
    if (now.linkId !== old.linkId) drafts.get(old.linkId)!.delete(id)
    drafts.get(now.linkId)!.set(id, { file: now.file, shipped })
  }
  changes.offers = offersIn(project, readings)
  const offered = new Set(changes.offers.map(({ shipped }) => shipped))
  changes.added = newTools(found, new Set(pairs.values())).filter(({ shipped }) => !offered.has(shipped))

  edits.push(...referenceEdits(project, toolChanges))
  for (const { linkId, link, reading } of read) {
    // The instructions of a module's server cannot be edited here, so the source's are taken as they are.
    const [base, source] = [link.instructions ?? '', serverOf(link.from) ? undefined : reading.instructions]
    const isReworded = source !== undefined && source !== base
    if (isReworded) changes.merged.push({ tool: link.from, path: ['instructions'], base, source, here: base })
    const before = isReworded ? withValueAt(link, ['instructions'], source || undefined) : link
    const after = withTools(before, drafts.get(linkId)!, leftOut.get(linkId)!)
    if (isReworded || !isSameRecord(link, after)) edits.push(linkEdit(project, linkId, after))
  }
  let synced = applyEdits(project, edits)
  for (const { linkId, reading } of read) {
    const field = instructionsField(synced, linkId, reading.instructions)
    if (!field || field.source === field.base) continue
    const isConflict = field.here !== field.base && field.here !== field.source
    if (field.here !== field.source) changes[isConflict ? 'conflicts' : 'merged'].push(field)
    const more = isConflict ? [] : [takeInstructions(synced, field), recordInstructions(synced, field)]
    edits.push(...more)
    synced = applyEdits(synced, more)
  }
  // A module that has moved is no mistake in a tool that follows it.
  const followed = changes.merged.flatMap(({ tool, path }) => (path[0] === 'code' ? `tools/${tool}.yaml` : []))
  const problems = project.problems.filter(({ file }) => !followed.includes(file))
  return { project: { ...synced, problems, sourceChanges: changes }, edits }
}

/** A file may lie in two links, as in a folder's and its own. Each of its tools counts once, where it is recorded. */
function withoutRepeats(found: Found[], recorded: Recorded[]): Found[] {
  const keyOf = ({ file, shipped }: SourceTool): string => toJson([file, shipped.name])
  const owners = new Map([...found, ...recorded].map((tool) => [keyOf(tool), tool.linkId]))
  const listed = new Set(found.map((tool) => toJson([tool.linkId, keyOf(tool)])))
  return found.filter((tool) => {
    const owner = owners.get(keyOf(tool))
    return owner === tool.linkId || !listed.has(toJson([owner, keyOf(tool)]))
  })
}

/** The tool that a recorded one became, where its file was renamed by hand. */
function heirOf(project: Project, { name }: Tool): string | undefined {
  return Object.keys(project.tools).find((id) => project.tools[id]!.name === name && !linkedTools(project).has(id))
}

/** A tool that a second file passes on is not a new one. */
function newTools(found: Found[], paired: Set<Found>): Found[] {
  if (found.length === paired.size) return []
  const seen = new Set(Array.from(paired, ({ shipped }) => definitionText(shipped)))
  return found.filter(({ shipped }) => !seen.has(definitionText(shipped)) && seen.add(definitionText(shipped)))
}

/** A tool that was unlinked on purpose is not offered again. */
function offersIn(project: Project, readings: Readings): SourceChanges['offers'] {
  const leftOut = new Set(Object.values(project.links ?? {}).flatMap((link) => link.leftOut ?? []))
  const originals = new Map(
    Object.values(readings).flatMap(({ tools }) => tools.map((tool) => [tool.shipped.code, tool])),
  )
  return Object.entries(project.tools).flatMap(([id, { code }]) => {
    const original = code === undefined || linkedTools(project).has(id) ? undefined : originals.get(code)
    return original && !leftOut.has(original.shipped.name!) ? [{ ...original, tool: id }] : []
  })
}

function withTools(link: Link, tools: Map<string, SourceTool>, leftOut: Set<string>): Link {
  return { ...link, ...(leftOut.size > 0 && { leftOut: [...leftOut] }), tools: Object.fromEntries(tools) }
}

function isSameRecord(before: Link, after: Link): boolean {
  const entries = Object.entries(after.tools!)
  return (
    entries.length === Object.keys(before.tools ?? {}).length &&
    entries.every(([id, { file, shipped }]) => {
      const old = own(before.tools, id)
      return old?.file === file && textOf(old.shipped) === textOf(shipped)
    })
  )
}
