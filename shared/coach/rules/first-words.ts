// What a parameter with no description gets, beside its tool's example calls. A small model passes over a bare name.
import { requestOf } from '../../format/case'
import { asText, own, type Json } from '../../json'
import { spaced } from '../../lint/prose'
import { exampleCalls } from './example-calls'
import { asArgument, choicesOf, isRequired, keyOf, mayShow, schemaOf, valuesOf } from './parameter-facts'
import { maskOf, partsIn } from './shapes'
import { commonest, fillerOf, literal, type Language, type Subject } from './subject'

/** Names such as `sort_by` and `from`, which take no article. */
const NO_NOUN = /^(from|to|in|on|at|by|with|for)\b|\b(from|to|in|on|at|by|with|for|of|since|until|before|after)$/
/** So many requests are shown that name a choice, and so many that do not. */
const MOST_REQUESTS = 2

function yesOf(subject: Subject): Json | undefined {
  return choicesOf(subject).find((choice) => /^true$/i.test(asText(choice)))
}

export function describeBlank(subject: Subject, language: Language): string {
  const yes = yesOf(subject)
  if (yes !== undefined)
    return language.say(`Set to ${literal(yes)} if the user asks for it.`, `用户有此要求时填 ${literal(yes)}。`)
  const key = keyOf(subject)
  const words = spaced(key).trim()
  const label = words.charAt(0).toUpperCase() + words.slice(1)
  // An example shows a form too, which is another rule's matter.
  const values = valuesOf(subject).filter((value) => mayShow(subject, value))
  const plain = values.filter((value) => typeof value === 'string' && partsIn(value).length === 1)
  const isPlain = choicesOf(subject).length === 0 && !maskOf(values) && plain.length > values.length / 4
  const examples = isPlain ? language.anyOf(commonest(plain, 2)) : ''
  const english = NO_NOUN.test(words) ? `${label}, as the user names it` : `The ${words} that the user names`
  return language.say(
    `${english}${examples && `, such as ${examples}`}.`,
    `用户所说的 ${key}${examples && `，例如 ${examples}`}。`,
  )
}

/** A small model picks from an optional enum whatever it is told, until it has seen requests that get no choice. */
export function describeChoosing(subject: Subject, language: Language): string | undefined {
  const key = keyOf(subject)
  const isOptionalEnum = choicesOf(subject).length > 0 && yesOf(subject) === undefined && !isRequired(subject)
  if (!isOptionalEnum || subject.parameter !== key) return undefined
  const calls = exampleCalls(subject).map(({ testCase, args }) => ({ testCase, due: own(args, key) }))
  const naming = calls.filter(({ due }) => due !== undefined)
  const silent = calls.filter(({ due }) => due === undefined)
  const filler = fillerOf(subject, schemaOf(subject)) ?? undefined
  if (silent.length === 0) return undefined
  const shown = [...naming.slice(0, MOST_REQUESTS), ...silent.slice(0, MOST_REQUESTS)].map(({ testCase, due }) => {
    const [request, value] = [literal(requestOf(testCase).trim()), due ?? filler]
    if (value === undefined) return language.say(`For ${request}, leave it out.`, `用户说 ${request} 时，不要填写。`)
    const sent = asArgument(subject, value)
    return language.say(`For ${request}, send ${sent}.`, `用户说 ${request} 时，传入 ${sent}。`)
  })
  return language.sentences(...shown)
}
