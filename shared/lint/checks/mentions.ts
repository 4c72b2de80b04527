import { distance } from 'fastest-levenshtein'
import { asText } from '../../json'
import { sentencesOf, type TextRange } from '../../language/sentences'
import { setting, type Remark } from '../finding'
import { replaced, spaced } from '../prose'
import { parameterMeantBy } from '../spelling'
import { descriptionsOf, type Subject } from '../subject'

const NAME = '[A-Za-z_]\\w{0,63}'
/** Words that call something a parameter. The name is the one group that matches. */
const CALLED_A_PARAMETER = new RegExp(
  [
    `[\`'"](${NAME})[\`'"] (?:parameter|argument|param|arg)\\b`,
    `\\b(?:parameter|argument|param|arg) [\`'"](${NAME})[\`'"]`,
    `\\b(?:[Ss]et|[Pp]ass|[Ss]pecify|[Ss]upply|[Oo]mit) \`(${NAME})\``,
    `参数\\s*[\`“]?(${NAME})`,
    `\\b(${NAME})[\`”]?\\s*参数`,
  ].join('|'),
  'g',
)
/** Code spans and snake_case or camelCase words: parameters only where they nearly spell one, or are called one. */
const LOOKS_LIKE_CODE = new RegExp(
  `\`(${NAME})\`|(?<![\\w'"./-])([a-z][a-z\\d]*(?:_[a-z\\d]+|[A-Z][a-z\\d]+)+)\\b`,
  'g',
)
const ABOUT_THE_RESULT = /\b(?:returns?|results?|outputs?|response)\b|返回|结果/i

/** A remark that holds only if no tool of the project has this name. */
interface Suspicion {
  name: string
  remark: Remark
}

/** Mentions of parameters that the tool does not have. */
export function* checkMentions(subject: Subject): Generator<Suspicion> {
  const names = subject.allParameters.map(({ name }) => name)
  const values = subject.places.flatMap(({ node }) => [node.enum, node.examples, node.default, node.const].flat())
  const known = new Set([...names, ...values.map((value) => asText(value ?? '')), 'true', 'false', 'null'])
  for (const { text, path } of descriptionsOf(subject)) {
    const seen = new Set<string>()
    for (const pattern of [CALLED_A_PARAMETER, LOOKS_LIKE_CODE]) {
      for (const match of text.matchAll(pattern)) {
        const name = match.slice(1).find(Boolean)!
        if (known.has(name) || seen.has(name)) continue
        const start = match.index + match[0].lastIndexOf(name)
        const range: TextRange = [start, start + name.length]
        const { meant, isCertain } = parameterMeantBy(name, [...new Set(names)])
        if (pattern === LOOKS_LIKE_CODE && !/^ (?:parameter|argument)/.test(text.slice(range[1]))) {
          const sentence = sentencesOf(text).find((other) => other.range[1] > start)
          const isNearMiss = meant !== undefined || names.some((other) => isNearlyTheSame(name, other))
          if (!isNearMiss || ABOUT_THE_RESULT.test(sentence?.text ?? '')) continue
        }
        seen.add(name)
        const message = `There is no parameter \`${name}\`.${meant ? ` Did you mean \`${meant}\`?` : ''}`
        const fix = isCertain ? setting(`Write \`${meant}\``, path, replaced(text, range, meant!)) : undefined
        yield { name, remark: { rule: 'unknown-parameter', path, range, message, fix } }
      }
    }
  }
}

function isNearlyTheSame(mentioned: string, actual: string): boolean {
  return distance(spaced(mentioned), spaced(actual)) <= Math.min(2, actual.length / 4)
}
