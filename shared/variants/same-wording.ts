// A verdict belongs to the two wordings that were measured, whatever their names were or are.
import type { Project } from '../format/project'
import { BASE_VARIANT, type Variant } from '../format/variant'
import { jsonEqual, own } from '../json'
import { toJson } from '../json-text'
import { applyVariant } from '../runs/applied-variant'

/** All that a model is shown under a variant, as one text. */
function wordingOf(project: Project, variant: Variant = {}): string {
  const { system, instructions, routing, tools } = applyVariant(project, BASE_VARIANT, variant)
  const shown = tools.map(({ id, definition }) => toJson([definition, own(variant.tools, id)?.fixtures]))
  return toJson([system || null, instructions.map(({ text }) => text), routing, shown.sort()])
}

export function hasSameBase(then: Project, now: Project): boolean {
  return wordingOf(then) === wordingOf(now)
}

/** The names under which the project `then` had the wording that `variant` has `now`. */
export function namesOfWording(then: Project, now: Project, variant: Variant): string[] {
  const wording = wordingOf(now, variant)
  return Object.entries(then.variants).flatMap(([name, other]) =>
    jsonEqual(other, variant) || wordingOf(then, other) === wording ? name : [],
  )
}
