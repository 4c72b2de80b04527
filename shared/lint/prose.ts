// Reads facts out of descriptions, in English and Chinese. It errs towards finding none.
import type { TextRange } from '../language/sentences'
import { isChinese, termsOf } from '../language/terms'

export interface Mention {
  text: string
  range: TextRange
}

/** `maxTemp_c` as "max temp c", so that word patterns apply to names. */
export function spaced(name: string): string {
  return name
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .replace(/[_.-]+/g, ' ')
    .toLowerCase()
}

const FILLER = new Set(
  termsOf(`gets gives uses tools fetch retrieve obtain provide specific specified given particular certain data information info
    value input output parameter argument thing stuff something helper utility useful various general do perform handle
    process run execute call todo tbd description result string text
    获取 数据 信息 处理 执行 函数 方法 参数 输入 输出 相关 用于 用来 进行 结果 内容 操作 一些 指定 查询 描述`),
)
const CHINESE_FILLER = new RegExp([...FILLER, '这个', '一个', '工具', '该', '此'].filter(isChinese).join('|'), 'g')

/** The terms of a text, less those that would fit any tool. */
export function distinctiveTermsOf(text: string): string[] {
  return termsOf(text.replace(CHINESE_FILLER, ' ').replace(/^(this|an?|helper|utility) (function|method)/i, '')).filter(
    (term) => !FILLER.has(term),
  )
}

export const EXAMPLE =
  /\be\.?g\b|\bex[.:]|\bexamples?\b|\bfor instance\b|\bsuch as\b|\blike\b|\betc\b|["“「`][^"”」`]+["”」`]|(?<!\w)['‘][^'’]+['’](?!\w)|例如|比如|示例|举例|[，,（(\s]如(?!果)|^如(?!果)/i

const LIST_OPENER =
  /\b(?:one of(?: the following)?|either|(?:can|could|must|should|may) (?:only )?be(?: either| one of)?|(?:possible|allowed|valid|accepted|acceptable|supported|available) \w+(?: are| is|(?=:))|(?:options|choices|values)(?: are|(?=:))|choose (?:from|between))\b:?\s*|(?:可选值?|可选项|取值|只能|必须|支持)(?:范围)?(?:为|是|有|填)?[:：]?\s*/gi
/** Before an opener, these make its list one of forbidden values or of examples. */
const NOT_THE_ONLY_ONES =
  /(?:(?:\b(?:not|never|cannot|except|but|than|also|e\.g\.|for example)|n't)[,:]?(?: be)? |不|例如|比如|也|还)$/i
const QUOTED = /^(?:'([^'\n]{1,40})'|"([^"\n]{1,40})"|`([^`\n]{1,40})`|[“‘「]([^”’」\n]{1,40})[”’」])/
const BARE = /^(?:(?![或和])[\p{L}\p{N}_+-]){1,24}/u
const GLOSS = /^\s*(?:\([^()]{1,60}\)|（[^（）]{1,60}）)/
const SEPARATOR = /^\s*(?:,?\s*\b(?:or|and)\b|[,、|/]|，?(?:或者?|和))\s*/
const LIST_END = /^\s*(?:$|[.。;；)）\]\n]|[,，]\s*(?:default|默认)|之一|中的一个)/i
const OPEN_ENDED = /^(?:etc|others?|more|so|any|.*等)$/i

/** The values that a text gives as the only ones: "one of a, b or c", "可选值：甲、乙". A list of examples is none. */
export function listedValues(text: string): Mention[] {
  for (const { 0: opener, index } of text.matchAll(LIST_OPENER)) {
    if (NOT_THE_ONLY_ONES.test(text.slice(Math.max(0, index - 30), index))) continue
    const values = readList(text, index + opener.length + (/^[[(]/.test(text.slice(index + opener.length)) ? 1 : 0))
    if (values.length > 1) return values
  }
  return []
}

function readList(text: string, start: number): Mention[] {
  const values: Mention[] = []
  const isQuoted = QUOTED.test(text.slice(start))
  for (let at = start; ;) {
    const item = (isQuoted ? QUOTED : BARE).exec(text.slice(at))
    const value = item?.slice(1).find(Boolean) ?? item?.[0]
    if (!item || !value || (!isQuoted && OPEN_ENDED.test(value))) return []
    values.push({ text: value, range: [at, at + item[0].length] })
    at += item[0].length
    at += GLOSS.exec(text.slice(at))?.[0].length ?? 0
    if (LIST_END.test(text.slice(at)) && !text.startsWith('..', at)) return values
    const separator = SEPARATOR.exec(text.slice(at))
    if (!separator) return []
    at += separator[0].length
  }
}

const DEFAULT_OPENER = /\bdefaults?(?: value)?(?: is(?: set to)?| to|:| =)\s*|默认值?(?:为|是|[:：])?\s*/i
const LITERAL = /^(?:-?\d+(?:\.\d+)?|true|false)(?=\s*(?:$|[.,](?!\d)|[)）。，;；]|if\b))/i

/** The default that a text states as a quoted value, a number or a boolean. */
export function statedDefault(text: string): Mention | undefined {
  const opener = DEFAULT_OPENER.exec(text)
  if (!opener) return undefined
  const start = opener.index + opener[0].length
  const found = QUOTED.exec(text.slice(start)) ?? LITERAL.exec(text.slice(start))
  if (!found) return undefined
  return { text: found.slice(1).find(Boolean) ?? found[0], range: [start, start + found[0].length] }
}

export function replaced(text: string, [start, end]: TextRange, replacement: string): string {
  return text.slice(0, start) + replacement + text.slice(end)
}

/** The text with one more sentence, closing the last one where it was left open. */
export function withSentence(text: string, sentence: string): string {
  const [stop, gap] = isChinese(sentence) ? ['。', ''] : ['.', ' ']
  const head = text.trimEnd()
  return head ? `${head}${/[.!?。！？]$/.test(head) ? '' : stop}${gap}${sentence}` : sentence
}
