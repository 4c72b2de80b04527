import { asText, isObject, valueAt, type Json } from '../../json'
import { listNames, quote } from '../../text'
import { setting, type Remark } from '../finding'
import { listedValues, replaced, statedDefault, type Mention } from '../prose'
import { onlyOne } from '../spelling'
import type { Parameter, Subject } from '../subject'

/** Compares the values that a parameter's description states with those in its schema. */
export function* checkStatedValues({ allParameters }: Subject): Generator<Remark> {
  for (const parameter of allParameters) {
    // A description that comes through a `$ref` is not written here, so a range would point at nothing.
    if (typeof parameter.node.description !== 'string') continue
    const allowed = parameter.keyword('enum') ?? valueAt(parameter.keyword('items'), ['enum'])
    const listed = listedValues(parameter.description)
    const fallback = statedDefault(parameter.description)
    if (Array.isArray(allowed)) yield* contradictions(parameter, allowed, listed, fallback)
    else if (listed.length > 0) yield* missingEnum(parameter, listed, fallback)
    if (fallback) yield* otherDefault(parameter, fallback)
  }
}

function* contradictions(
  { label, path, description }: Parameter,
  allowed: Json[],
  listed: Mention[],
  fallback: Mention | undefined,
): Generator<Remark> {
  const texts = allowed.map(asText)
  // A hyphen counts where it is a sign or a range: `-date`, `1-2`.
  const fold = (text: string): string => text.toLowerCase().replace(/(?<=\p{L})[\s_-](?=[\p{L}\d])/gu, '')
  for (const mention of fallback ? [...listed, fallback] : listed) {
    const { text, range } = mention
    const gloss = /^\s*[(（]['"]?(.*?)['"]?[)）]/.exec(description.slice(range[1]))?.[1]
    if (texts.includes(text) || texts.some((value) => value === gloss)) continue
    const meant = onlyOne(texts.filter((other) => fold(other) === fold(text)))
    // "Defaults to 'all'" says what leaving it out does, and offers no value.
    if (mention === fallback && !meant && /^(all|any|none|null)$/i.test(text)) continue
    const at = [...path, 'description']
    const respelt = meant && description.slice(...range).replace(text, () => meant)
    yield {
      rule: 'contradicts-enum',
      path: at,
      range,
      message: `The description of ${label} names ${quote(text)}, and its enum allows only ${listNames(texts)}.`,
      fix: respelt ? setting(`Write ${quote(meant)}`, at, replaced(description, range, respelt)) : undefined,
    }
  }
}

function* missingEnum(parameter: Parameter, listed: Mention[], fallback: Mention | undefined): Generator<Remark> {
  const { label, path, type, node, keyword } = parameter
  const isList = type === 'array' && isObject(node.items) && node.items.type === 'string'
  if ((type !== 'string' && !isList) || keyword('pattern') || keyword('format')) return
  const values = [...new Set(listed.map(({ text }) => text))]
  // "Either relative or absolute" describes a value and is not one. Quotes, or a word such as "options", tell.
  const [start, end] = [listed[0]!.range[0], listed.at(-1)!.range[1]]
  const isQuoted = end - listed.at(-1)!.range[0] > listed.at(-1)!.text.length
  const isAnnounced = /(?:one of|following|are|:|：|值[为是有]?|只能[为是填]?)\s*[[(]?$/.test(
    parameter.description.slice(0, start),
  )
  if (!isQuoted && !isAnnounced && values.length < 3) return
  const known = [keyword('default'), keyword('examples'), fallback?.text].flat().filter((value) => value !== undefined)
  const isSafe = (isList || node.type === 'string') && known.every((value) => values.includes(asText(value)))
  yield {
    rule: 'values-only-in-prose',
    path: [...path, 'description'],
    range: [start, end],
    message: `The values of ${label} are only in its description: ${listNames(values)}.`,
    fix: isSafe ? setting('Add them as an enum', [...path, ...(isList ? ['items'] : []), 'enum'], values) : undefined,
  }
}

function* otherDefault({ label, path, keyword }: Parameter, { text, range }: Mention): Generator<Remark> {
  const actual = keyword('default')
  if (actual === undefined || typeof actual === 'object') return
  if (String(actual).toLowerCase() === text.toLowerCase() || Number(text) === Number(actual)) return
  yield {
    rule: 'contradicts-default',
    path: [...path, 'description'],
    range,
    message: `The description of ${label} gives the default as ${text}, and the schema as ${quote(actual)}.`,
  }
}
