import type { SyncReport, SyncRequest } from '#shared/api/sources'
import { UserError } from '#shared/errors'
import { applyEdits, type Edit } from '#shared/format/edits'
import { toFileId } from '#shared/format/ids'
import { linkedTools, type FieldChange } from '#shared/format/link'
import { takenIds, toolNamed, type Project } from '#shared/format/project'
import { own } from '#shared/json'
import { uniqueName } from '#shared/names'
import { deleteTool, renameTool } from '#shared/refactor/refactor'
import {
  acceptOffer,
  addTools,
  followRename,
  inTurn,
  leaveOutTools,
  settleConflict,
  unlinkTool,
} from '#shared/sources/decisions'
import { definitionDifferences, editedFields, sourceChangesOf } from '#shared/sources/fields'
import { planSync } from '#shared/sources/sync'
import { suggest } from '#shared/text'
import type { Workspace } from '../workspace/workspace'

/** Saves what the sources have changed, and the user's decisions on it. They must have been read. */
export function syncSources(workspace: Workspace, request: SyncRequest): SyncReport {
  const merged = [...sourceChangesOf(workspace.project).merged]
  const newIds: Record<string, string> = {}
  if (request.check) return reportOf(workspace.project, merged, newIds, workspace.unsavedSync.length > 0)

  const { link, renamed = {}, keep, tools, add, leaveOut, unlink = [] } = request
  const names: FieldChange[] = []
  const edits = [...workspace.unsavedSync]
  let draft = workspace.project
  // A decision can give the merge more to do, as when a tool is linked.
  const decide = (editsFor: (project: Project) => Edit[]): void => {
    const decided = editsFor(draft)
    if (decided.length === 0) return
    const next = planSync(applyEdits(draft, decided), workspace.readings)
    edits.push(...decided, ...next.edits)
    merged.push(...sourceChangesOf(next.project).merged)
    draft = next.project
  }
  for (const id of [...(tools ?? []), ...(request.delete ?? []), ...unlink]) toolNamed(workspace.project, id)
  decide((project) => {
    const offers = chosen(sourceChangesOf(project).offers, link, ({ tool }) => tool, 'tool that can be linked')
    return inTurn(project, offers, acceptOffer)
  })
  decide((project) =>
    inTurn(project, Object.entries(renamed), (current, [id, name]) => {
      chosen(sourceChangesOf(project).removed, [id], (each) => each, 'removed tool')
      names.push({ tool: id, path: ['name'], base: toolNamed(project, id).name ?? id, source: name })
      return followRename(current, id, newTools(project, [name])[0]!)
    }),
  )
  decide((project) => {
    const conflicts = sourceChangesOf(project).conflicts.filter(({ tool }) => keep && (tools?.includes(tool) ?? true))
    if (keep === 'source') merged.push(...conflicts)
    return inTurn(project, conflicts, (current, conflict) => settleConflict(current, conflict, keep!))
  })
  decide((project) => addTools(project, newTools(project, add)))
  decide((project) => leaveOutTools(project, newTools(project, leaveOut)))
  decide((project) => inTurn(project, request.delete ?? [], deleteTool))
  decide((project) => inTurn(project, unlink, unlinkTool))
  merged.unshift(...names)
  decide((project) =>
    inTurn(project, merged, (current, change) => {
      const newId = idAfter(current, change)
      if (newId === undefined) return []
      newIds[change.tool] = newId
      return renameTool(current, change.tool, newId)
    }),
  )
  workspace.save(edits)
  return reportOf(workspace.project, merged, newIds, false)
}

/** An ID that was the tool's name follows the name. */
function idAfter(project: Project, { tool: id, path, base, source }: FieldChange): string | undefined {
  if (path[0] !== 'name' || !own(project.tools, id) || id !== toFileId(String(base))) return undefined
  const wanted = toFileId(String(source))
  const others = takenIds(project, 'tools').filter((other) => other !== id)
  return wanted !== id && uniqueName(wanted, others) === wanted ? wanted : undefined
}

function newTools(project: Project, names: SyncRequest['add']): SyncReport['added'] {
  return chosen(sourceChangesOf(project).added, names, ({ shipped }) => shipped.name!, 'new tool')
}

function chosen<Item>(
  items: Item[],
  names: SyncRequest['add'] = [],
  nameOf: (item: Item) => string,
  noun: string,
): Item[] {
  if (names === true) return items
  const known = items.map(nameOf)
  const unknown = names.find((name) => !known.includes(name))
  if (unknown !== undefined) throw new UserError(`There is no ${noun} named \`${unknown}\`.${suggest(unknown, known)}`)
  return items.filter((item) => names.includes(nameOf(item)))
}

function reportOf(
  project: Project,
  merged: FieldChange[],
  newIds: Record<string, string>,
  isUnsaved: boolean,
): SyncReport {
  const changes = sourceChangesOf(project)
  const edited = editedFields(project)
  const { conflicts, added, removed, failures } = changes
  const differing = changes.offers.filter(
    ({ tool, shipped }) => definitionDifferences(tool, shipped, project.tools[tool]!).length > 0,
  )
  const isInStep =
    !isUnsaved && [edited, conflicts, added, removed, failures, differing].every(({ length }) => length === 0)
  return { ...changes, linked: linkedTools(project).size, merged, edited, newIds, isInStep }
}
