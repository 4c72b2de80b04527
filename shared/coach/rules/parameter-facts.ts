// What the schema and the working cases say of a parameter, before any of it is put into words.
import { NO_PARAMETERS } from '../../format/tool'
import { jsonEqual, parsePointer, valueAt, type Json } from '../../json'
import { branchesOf, childOf, cursorAt, keywordOf, typeOf, type SchemaCursor } from '../../schema/navigate'
import type { Blame } from '../blame'
import type { Demand } from '../demands'
import { maskOf, partsIn, usualParts } from './shapes'
import { commonest, holdsForMost, isFromSystem, literal, type Subject } from './subject'

export const MOST_EXAMPLES = 3

export function schemaOf({ tools, tool, path }: Subject): SchemaCursor {
  const root = tools[tool]!.parameters ?? NO_PARAMETERS
  return cursorAt(root, valueAt(root, parsePointer(path).slice(1, -1)))
}

/** The values of an enum, of a list's items too, or of a boolean. None for free text. */
export function choicesOf(subject: Subject): Json[] {
  const branches = branchesOf(schemaOf(subject)).flatMap((branch) => [branch, ...branchesOf(childOf(branch, 0))])
  const choicesIn = (branch: SchemaCursor): Json[] =>
    typeOf(branch) === 'boolean'
      ? [true, false]
      : [keywordOf(branch, 'enum') ?? keywordOf(branch, 'const') ?? []].flat()
  const isFree = (branch: SchemaCursor): boolean =>
    typeOf(branch) === 'string' && branchesOf(branch).flatMap(choicesIn).length === 0
  return branches.some(isFree) ? [] : branches.flatMap(choicesIn)
}

export function isRequired({ tools, tool, path }: Subject): boolean {
  const [key, , ...around] = parsePointer(path).slice(0, -1).reverse()
  return [valueAt(tools[tool], [...around.reverse(), 'required'])].flat().includes(key)
}

export function keyOf({ path }: Subject): string {
  return parsePointer(path).at(-2)!
}

/** As it stands in a call, which a small model copies more readily than a bare value. */
export function asArgument(subject: Subject, value: Json): string {
  return `${literal(keyOf(subject))}: ${literal(value)}`
}

export function demandsOn({ demands, path }: Subject): Demand[] {
  return demands.filter((demand) => demand.path === path)
}

export function valuesOf(subject: Subject): Json[] {
  return demandsOn(subject).flatMap(({ due }) => due.slice(0, 1))
}

export function mayShow(subject: Subject, value: Json): boolean {
  return !demandsOn(subject).some((demand) => jsonEqual(demand.due[0], value) && isFromSystem(subject, demand))
}

/** Where the cases want both forms about as often, a sentence for one would break as many as it mends. */
export function casesDisagree(subject: Subject, faults: Blame[]): boolean {
  const values = valuesOf(subject)
  const odd = values.filter((value) => partsIn(value).length !== usualParts(values))
  const isOverParts = ({ sent, due }: Blame): boolean => partsIn(sent).length !== partsIn(due).length
  return odd.length > values.length / 4 && holdsForMost(faults, isOverParts)
}

/** Values of the commonest form, those that the model got wrong first. No two start alike, lest they contradict each other. */
export function examplesOf(subject: Subject, faults: Blame[]): Json[] {
  const values = [...faults.map(({ due }) => due), ...faults.map(({ due }) => due), ...valuesOf(subject)]
  const mask = maskOf(valuesOf(subject))
  const length = usualParts(values)
  return commonest(values, Infinity)
    .filter((value) => mayShow(subject, value))
    .filter((value) => partsIn(value).length === length && (!mask || maskOf([value]) === mask))
    .filter((value, index, all) => all.findIndex((other) => partsIn(other)[0] === partsIn(value)[0]) === index)
    .slice(0, mask ? 1 : MOST_EXAMPLES)
}
