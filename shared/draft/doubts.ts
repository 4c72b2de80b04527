// Why a written request may not mean what its draft expects. Each check gives a sentence, or nothing.
import { alternativesOf, expectedTools, type Case } from '../format/case'
import type { Definition } from '../format/tool'
import { asText, formatPath, isNumeric, jsonEqual, own, type Json } from '../json'
import { requestKey } from '../language/request-key'
import { isChinese, termsOf } from '../language/terms'
import { spaced } from '../lint/prose'
import { walkSchema } from '../schema/navigate'
import { escapeRegExp, listNames, quote } from '../text'
import { givenFields, type Field } from './outline'
import type { Job } from './plan'
import type { Gist } from './report'
import { isStated, nameOf, says, sortOf, spokenValue } from './values'

/** A job whose request has been written. */
export type Written = Job & { input: string }

const TIME_NAME = /\b(dates?|day|time|when|since|until)\b|日期|时间/
const TIME_WORDS =
  /\b(to(day|night|morrow)|yesterday|weekend|(this|next|last) (week|month|year|morning|afternoon|evening)|(mon|tues|wednes|thurs|fri|satur|sun)day|20\d\d)\b|[今明后昨][天晚]|周末|[本这上下]个?(周|月|星期)/i
const MONTH = '(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*'
const DATE = new RegExp(
  String.raw`\b${MONTH}\.? \d\d?(?!\d)|\b\d\d?(?:st|nd|rd|th)? (?:of )?${MONTH}|\d{4}-\d\d-\d\d|\d+ ?月 ?\d+ ?[日号]`,
  'gi',
)
const MOST_UNSTATED_READ = 8
/** The writer has slipped into the assistant's part. */
const REPLY =
  /\b(I can help you|(are|were) you looking for|here (is|are)|it(['’]s| is) going to be)\b|^[你您](想|要|需要)/i
const VAGUE = /\b(?:specifi(?:c|ed)|given|certain|any) (\w+)/i
const TERMS_IN_A_COPY = { spaced: 4, chinese: 7 }

const labelOf = ({ path }: Field): string => `\`${formatPath(path)}\``

/** The fields that the request must state, and those that it must not. */
export function partFields({ outline, missing }: Job): { stated: Field[]; unstated: Field[] } {
  const stated = outline ? givenFields(outline).filter(({ path }) => path[0] !== missing) : []
  return {
    stated,
    unstated: outline?.fields.filter((field) => field.type !== 'object' && !stated.includes(field)) ?? [],
  }
}

/** What code alone can see. A draft that fails here is spared its second reading. */
export function doubtOnSight(
  job: Written,
  definition: Definition,
  gist: Gist,
  isInChinese: boolean,
): string | undefined {
  const { input, kind, source } = job
  const { stated, unstated } = partFields(job)
  if (isInChinese && !isChinese(input) && !source) return 'It is not in Chinese.'
  if (source) return lostValues(source, input)
  if (/\[[\p{L} _]+\]|<[\p{L} _]+>|\{\{/u.test(input) && !stated.some(({ value }) => /[[<{]/.test(asText(value!))))
    return 'It holds a placeholder.'
  const idle = stated.find(
    ({ isFree, value, fallback }) =>
      isFree && typeof fallback === 'string' && requestKey(asText(value!)) === requestKey(fallback),
  )
  if (idle) return `The writer gave ${labelOf(idle)} no value of its own.`
  const vague = VAGUE.exec(input)
  if (vague && job.outline?.fields.some((field) => says(nameOf(field), vague[1]!)))
    return `It says ${quote(vague[0])}, which names nothing.`
  const lost = stated.find((field) => !mayBeReworded(field) && !isStated(field, input))
  if (lost) return `It does not say ${quote(lost.value)}, which ${labelOf(lost)} expects.`
  const words = stated.flatMap((field) => [asText(field.value!), spokenValue(field, isInChinese)])
  const rest = words.reduce(
    (text, word) => (word.length > 2 ? text.replace(new RegExp(escapeRegExp(word), 'gi'), ' ') : text),
    input,
  )
  if (kind !== 'near-miss' && REPLY.test(rest)) return 'It reads like a reply, not a request.'
  const subject = new Set(termsOf(`${gist.goal} ${gist.topic} ${definition.name} ${definition.description}`))
  // "Movie" and "movies" get different stems.
  if (kind === 'near-miss' && !termsOf(input).some((term) => subject.has(term) || subject.has(term.replace(/i$/, 'y'))))
    return 'It is not near the tool’s subject.'
  const time = timeToSpare(stated, input, rest)
  return (
    unstated.map((field) => leakOnSight(field, rest, gist, time)).find(Boolean) ?? copiedWording(rest, definition, job)
  )
}

/** A choice, a number or a short code has one right value however it is said: "a concert", "two", "French". */
function mayBeReworded(field: Field): boolean {
  const sort = sortOf(field)
  return sort === 'choice' || sort === 'number' || (sort === 'code' && /^[a-z]{1,3}$/i.test(asText(field.value!)))
}

function lostValues(source: Case, input: string): string | undefined {
  const valuesIn = (value: Json | undefined): string[] =>
    typeof value === 'string' || isNumeric(value)
      ? [String(value)]
      : value && typeof value === 'object'
        ? Object.values(value).flatMap(valuesIn)
        : []
  const expected = new Set(alternativesOf(source)[0]!.calls?.flatMap(({ args }) => valuesIn(args)))
  const lost = [...expected].filter((value) => says(source.input!, value) && !says(input, value))
  return lost.length > 0 ? `It no longer says ${listNames(lost)}, which the case expects.` : undefined
}

export function isTime(field: Field): boolean {
  return TIME_NAME.test(nameOf(field)) || /^(date|time)/.test(asText(field.rules.format ?? ''))
}

/** A time in the request that none of its stated values accounts for, such as the start of a range that should have only an end. */
function timeToSpare(stated: Field[], input: string, rest: string): string | undefined {
  const times = stated.filter(isTime)
  if (times.length === 0) return TIME_WORDS.exec(rest)?.[0]
  const dates = input.match(DATE) ?? []
  return dates.length > times.length ? dates.find((date) => !stated.some((field) => isStated(field, date))) : undefined
}

function leakOnSight(field: Field, request: string, { topic }: Gist, time: string | undefined): string | undefined {
  const values = (field.choices ?? (field.value === undefined ? [] : [field.value])).filter(
    (value) => !jsonEqual(value, field.fallback) && !says(topic, asText(value)),
  )
  const leak = values.find((value) => isStated({ ...field, value }, request)) ?? (isTime(field) ? time : undefined)
  return leak === undefined ? undefined : leaked(field, leak)
}

function leaked(field: Field, value: Json): string {
  return `It seems to give ${quote(value)} for ${labelOf(field)}, which it should leave out.`
}

export function isIdentifier(word: string): boolean {
  return /\w_\w|[a-z][A-Z]/.test(word)
}

function copiedWording(request: string, definition: Definition, { outline }: Job): string | undefined {
  const names = [definition.name, ...(outline?.fields.flatMap(({ path }) => path.map(String)) ?? [])]
  const named = names.find((word) => isIdentifier(word) && request.includes(word))
  if (named) return `It names \`${named}\`, as no user would.`
  return copies(request, definition) ? 'It copies the description’s words, which would flatter them.' : undefined
}

/** Whether the text has a run of the descriptions' words. Those of the tool's and its parameters' names are anybody's. */
export function copies(text: string, { name, description, parameters }: Definition): boolean {
  const nodes = Array.from(walkSchema(parameters), ({ node }) => node)
  const texts = [description, ...nodes.map((node) => asText(node.description ?? ''))]
  const wording = ` ${texts.map((each) => termsOf(each).join(' ')).join(' | ')} `
  const names = [name, ...nodes.flatMap((node) => Object.keys(node.properties ?? {}))]
  const common = new Set(termsOf(names.map(spaced).join(' ')))
  const terms = termsOf(text)
  const length = TERMS_IN_A_COPY[isChinese(text) ? 'chinese' : 'spaced']
  return terms
    .slice(length - 1)
    .map((_, start) => terms.slice(start, start + length))
    .some((run) => wording.includes(` ${run.join(' ')} `) && !run.every((term) => common.has(term)))
}

/** Where the second reading took the request to be for another tool. */
export function doubtOfTool({ kind, tool, source, readTool }: Job): string | undefined {
  const right = kind === 'near-miss' ? [null] : source ? expectedTools(source) : [tool]
  if (readTool === undefined || right.some((id) => id === readTool)) return undefined
  return `A second reading took it to need ${readTool === null ? 'no tool' : `\`${readTool}\``}.`
}

/** The fields that only a reading can settle: those that code cannot find, that could be swapped, or that may have leaked in. */
export function fieldsToRead(job: Written): Field[] {
  const { stated, unstated } = partFields(job)
  const isOpen = (field: Field): boolean => !field.choices && sortOf(field) !== 'moment'
  const maySwap = (field: Field): boolean =>
    isOpen(field) &&
    stated.some((other) => isOpen(other) && other.type === field.type && nameOf(other) !== nameOf(field))
  const isFixed = ({ choices, isRequired }: Field): boolean => choices?.length === 1 && isRequired
  const unsure = stated.filter((field) => !isFixed(field) && (!isStated(field, job.input) || maySwap(field)))
  // The value that is missing on purpose comes first.
  const leakable = unstated
    .filter((field) => !isTime(field))
    .sort((left, right) => Number(right.isGiven) - Number(left.isGiven))
  const asked = new Set([...unsure, ...leakable.slice(0, MOST_UNSTATED_READ)])
  return job.outline?.fields.filter((field) => asked.has(field)) ?? []
}

/** Where the second reading found other values. What it only missed or spelt otherwise is its own fault, and no doubt. */
export function doubtOfValues(job: Written): string | undefined {
  const { input, readValues } = job
  const { stated, unstated } = partFields(job)
  const readOf = ({ path }: Field): Json => own(readValues, formatPath(path)) ?? null
  const overlaps = (left: Json, right: Json): boolean =>
    says(asText(left), asText(right)) || says(asText(right), asText(left))
  for (const field of fieldsToRead(job).filter((other) => stated.includes(other))) {
    const read = readOf(field)
    // The items of a list may be read in any order.
    const siblings = stated.filter(
      (other) => nameOf(other) === nameOf(field) && (other === field || other.path.some(isNumeric)),
    )
    const isSame = ({ value }: Field): boolean =>
      mayBeReworded(field) ? asText(value!).toLowerCase() === asText(read).toLowerCase() : overlaps(value!, read)
    if (siblings.some(isSame)) continue
    const isOther = read !== null && read !== '' && isStated({ ...field, value: read }, input)
    if (isOther || !isStated(field, input))
      return `A second reading found ${quote(read ?? undefined)} for ${labelOf(field)}, not ${quote(field.value)}.`
  }
  for (const field of unstated) {
    const read = readOf(field)
    if (
      read === null ||
      /^(false|no|none|null|0|)$/i.test(asText(read)) ||
      asText(read) === asText(field.fallback ?? '')
    )
      continue
    const isTaken = stated.some(({ value }) => overlaps(value!, read))
    if (field.choices || (!isTaken && isStated({ ...field, value: read }, input))) return leaked(field, read)
  }
  return undefined
}
