// Compares a second reading of the source with what was intended.
import { definitionOf } from '#shared/format/tool'
import { jsonEqual, own, withValueAt, type Json, type JsonObject } from '#shared/json'
import { fieldName } from '#shared/sources/fields'
import { differences } from '#shared/sources/merge'
import { quote } from '#shared/text'
import { fieldKey, isTwin, type Change, type Field } from './places'
import type { Reread } from './rehearsal'

/** A way in which the source is not as intended. */
export interface Flaw {
  /** Undefined where the source does not load, or gives other tools. */
  field?: Field
  actual?: Json
  message: string
}

/** `unsteady` holds the keys of fields that differ from one reading to the next, such as a text with the time in it. */
export function flawsIn(readings: Reread[], changes: Change[], unsteady: ReadonlySet<string>): Flaw[] {
  return readings.flatMap(({ linked, found, error }): Flaw[] => {
    if (!found) return [{ message: `${linked.file} cannot be read. ${error}` }]
    if (!jsonEqual(Object.keys(found.tools).sort(), linked.tools.map(({ key }) => key).sort()))
      return [{ message: `${linked.file} gives other tools.` }]
    return linked.tools.flatMap((tool) => {
      const intended = changes
        .filter((change) => change.tool === tool)
        .reduce((result, { path, after }) => withValueAt(result, path, after), { ...tool.definition } as JsonObject)
      const actual = { ...definitionOf(tool.key, own(found.tools, tool.key)!) }
      return differences({ description: '', ...intended }, actual).flatMap(({ path, after: value }) => {
        const isPassedOn = changes.some(
          (change) => change.after === value && jsonEqual(change.path, path) && isTwin(tool, change.tool),
        )
        const isIntended = changes.some((change) => change.tool === tool && jsonEqual(change.path, path))
        if (isPassedOn || (unsteady.has(fieldKey({ tool, path })) && !isIntended)) return []
        const message = `The ${fieldName(path)} in \`${tool.id ?? tool.definition.name}\` reads back as ${quote(value, 200)}.`
        return { field: { tool, path }, actual: value, message }
      })
    })
  })
}
