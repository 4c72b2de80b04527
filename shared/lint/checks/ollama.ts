// Of a property, Ollama keeps `type`, `description`, `enum`, `items`, `properties`, `required` and `anyOf`.
import { asText, isNumeric, isObject, type Json } from '../../json'
import { isChinese } from '../../language/terms'
import { listNames } from '../../text'
import { setting, type Remark } from '../finding'
import { withSentence } from '../prose'
import type { Parameter, Subject } from '../subject'
import { constAsEnum } from './keywords'

const rule = 'dropped-keyword'

/** How to say a keyword, in English and in Chinese. `%` is its value. */
const SENTENCES = {
  minimum: ['At least %.', '最小为 %。'],
  maximum: ['At most %.', '最大为 %。'],
  exclusiveMinimum: ['More than %.', '大于 %。'],
  exclusiveMaximum: ['Less than %.', '小于 %。'],
  multipleOf: ['A multiple of %.', '须为 % 的倍数。'],
  minLength: ['Its length is at least %.', '至少 % 个字符。'],
  maxLength: ['Its length is at most %.', '最多 % 个字符。'],
  minItems: ['The number of items is at least %.', '至少 % 项。'],
  maxItems: ['The number of items is at most %.', '最多 % 项。'],
  uniqueItems: ['Its items must be unique.', '各项不能重复。'],
  default: ['Defaults to %.', '默认为 %。'],
  format: ['Format: %.', '格式： %。'],
  pattern: ['Must match %.', '须匹配 %。'],
  examples: ['Examples: %.', '例如：%。'],
} as const

/** What no sentence can stand for. */
const STRUCTURE = ['$ref', 'oneOf', 'allOf', 'not', 'const', 'prefixItems', 'patternProperties']

export function* checkOllama({ allParameters, description: toolDescription }: Subject): Generator<Remark> {
  for (const parameter of allParameters) {
    const { node, path, label, description } = parameter
    const unseen = (keys: string[]): string => `On Ollama, the model never sees the ${listNames(keys)} of ${label}.`
    for (const key of [...STRUCTURE, ...(isObject(node.additionalProperties) ? ['additionalProperties'] : [])]) {
      if (!(key in node)) continue
      const fix = key === 'const' ? constAsEnum(parameter) : undefined
      yield {
        rule,
        path: [...path, key],
        message: `${unseen([key])} Write it out with \`type\`, \`properties\`, \`enum\` or \`anyOf\`.`,
        fix,
      }
    }
    // An optional parameter keeps its keywords in the one branch beside `null`.
    const branches = [node.anyOf].flat().filter((branch) => isObject(branch) && branch.type !== 'null')
    const keywords = branches.length === 1 && isObject(branches[0]) ? { ...branches[0], ...node } : node
    const unsaid = Object.entries(SENTENCES).filter(
      ([key]) => key in keywords && !isSaid(parameter, key, keywords[key]!),
    )
    if (unsaid.length === 0) continue
    const language = isChinese(description || toolDescription) ? 1 : 0
    const spelt = (key: string): string =>
      key === 'examples' ? [keywords[key]!].flat().map(asText).join(', ') : asText(keywords[key]!)
    const sentences = unsaid.map(([key, sentence]) => sentence[language].replace('%', () => spelt(key)))
    const at = [...path, 'description']
    // Draft 4 says an exclusive bound with two keywords, which these sentences would get wrong.
    const isDraft4 = keywords.exclusiveMinimum === true || keywords.exclusiveMaximum === true
    yield {
      rule,
      path: at,
      message: unseen(unsaid.map(([key]) => key)),
      fix: isDraft4 ? undefined : setting('Say it in the description', at, sentences.reduce(withSentence, description)),
    }
  }
}

function isSaid({ description }: Parameter, keyword: string, value: Json): boolean {
  if (/^min(Length|Items)$/.test(keyword) && value === 0) return true
  if (isNumeric(value))
    return (description.match(/(?<!\d)-?\d+(\.\d+)?/g) ?? []).some((text) => Number(text) === Number(value))
  if (keyword === 'default') return value === null || value === '' || /default|默认/i.test(description)
  if (typeof value === 'boolean')
    return !value || (keyword === 'uniqueItems' && /unique|distinct|duplicate|重复/i.test(description))
  const isGiven = [value].flat().every((one) => description.includes(asText(one)))
  return isGiven || /format|YYYY|such as|e\.g\.|example|格式|例如/i.test(description)
}
