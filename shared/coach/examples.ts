import { messagesOf, requestOf, textOf, type Case } from '../format/case'
import { asText, isNumeric, isObject, type Json } from '../json'
import { toJson } from '../json-text'
import { escapeRegExp } from '../text'
import type { Example } from './improvement'
import type { Subject } from './rules/subject'
import { quotes } from './rules/example-calls'

/** An apostrophe within a word opens no quotation. */
const QUOTED = /"([^"]+)"|“([^”]+)”|(?<![A-Za-z])'([^']+)'/g

/** Every message of a case, and its follow-ups. */
export function saidIn(testCase: Case): string[] {
  return [...messagesOf(testCase).map(textOf), ...(testCase.followUps ?? []).map(({ input }) => input)]
}

function leavesOf(value: Json): string[] {
  if (Array.isArray(value)) return value.flatMap(leavesOf)
  if (isObject(value)) return Object.entries<Json>(value).flat().flatMap(leavesOf)
  return typeof value === 'string' || isNumeric(value) ? [asText(value)] : []
}

/** What a new text takes from the cases, whoever wrote it: requests, parts of them, and values that the tool does not name. */
export function examplesIn(text: string, { cases, demands, open, earlier, tools, tool }: Subject): Example[] {
  const values = [...demands, ...open, ...earlier].flatMap((each) =>
    leavesOf([each.due ?? null, 'sent' in each && each.parameter !== null ? (each.sent ?? null) : null]).map(
      (value) => ({
        value,
        case: each.case,
      }),
    ),
  )
  const quoted = Array.from(text.matchAll(QUOTED), ([, double, curly, single]) => (double ?? curly ?? single)!)
  const said = cases.flatMap((testCase) => {
    const all = saidIn(testCase).join('\n').toLowerCase()
    const parts = quotes(text, testCase)
      ? [requestOf(testCase).trim()]
      : quoted.filter((part) => all.includes(part.toLowerCase()))
    return parts.map((value) => ({ value, case: testCase.id }))
  })
  const holds = (whole: string, value: string): boolean =>
    [value, toJson(value).slice(1, -1)].some((form) =>
      new RegExp(`(?<![A-Za-z\\d])${escapeRegExp(form)}(?![A-Za-z\\d])`).test(whole),
    )
  const known = toJson([Object.keys(tools), tools[tool]!.description ?? '', tools[tool]!.parameters ?? {}])
  const found = [...values, ...said].filter(
    ({ value }) => value.length > 1 && holds(text, value) && !holds(known, value),
  )
  const distinct = found.filter(({ value }, index) => found.findIndex((other) => other.value === value) === index)
  return distinct.filter(({ value }) => !distinct.some((other) => other.value !== value && other.value.includes(value)))
}
