// What a run, and a sync, say about the linked sources. Names stand in backticks.
import { linkOf, type FieldChange } from '../format/link'
import type { Project } from '../format/project'
import { count, listNames } from '../text'
import { definitionDifferences, editedFields, fieldName, linkedFields, sourceChangesOf } from './fields'

function toolsOf(fields: FieldChange[]): string {
  return listNames([...new Set(fields.map(({ tool }) => tool))], 5)
}

/** Set where a run on this project tests wording that its source does not have. */
export function notShippedNotice(project: Project): string | undefined {
  const edited = editedFields(project)
  if (edited.length === 0) return undefined
  return `Not shipped yet: ${count(edited.length, 'edit')} made here to ${toolsOf(edited)} ${edited.length === 1 ? 'is' : 'are'} tested, but not in the source.`
}

/** What a reader of a run's result must know of how its tools relate to those that ship. */
export function sourceNotices(project: Project): string[] {
  const { merged, added, failures, offers } = sourceChangesOf(project)
  const copies = offers.filter(
    ({ tool, shipped }) => definitionDifferences(tool, shipped, project.tools[tool]!).length > 0,
  )
  return [
    merged.length > 0 && `Changed in the source, and tested as it is now: ${toolsOf(merged)}.`,
    notShippedNotice(project),
    added.length > 0 &&
      `New in the source, and not tested: ${listNames(
        added.map(({ shipped }) => shipped.name!),
        5,
      )}.`,
    ...failures.map(({ file }) => `${file} was not found, so its tools are tested as they were last read.`),
    ...copies.map(
      ({ tool, file }) =>
        `The definition of \`${tool}\` differs from the one in ${file}, and the tool is not linked to it.`,
    ),
  ].filter((notice) => typeof notice === 'string')
}

/** Why nothing may be tested until the user decides, each as a sentence. */
export function sourceObstacles(project: Project): string[] {
  const { removed, failures } = sourceChangesOf(project)
  const conflicts = linkedFields(project).filter(({ state }) => state === 'conflict')
  return [
    ...failures.flatMap(({ file, kind, message }) => (kind === 'absent' ? [] : `${file} cannot be read. ${message}`)),
    ...conflicts.map(
      ({ tool, path }) =>
        `Conflict in \`${tool}\`: its ${fieldName(path)} changed both here and in ${linkOf(project, tool)?.file ?? 'the server'}.`,
    ),
    ...removed.flatMap((id) => {
      const linked = linkOf(project, id)
      return linked ? `\`${id}\` is no longer in ${linked.file}.` : []
    }),
  ]
}
