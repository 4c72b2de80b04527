import { holdsWords } from '../../fix-first/likeness'
import { asText, isNumeric, type Json } from '../../json'
import { toJson } from '../../json-text'
import { isChinese } from '../../language/terms'
import type { Blame } from '../blame'
import type { Demand } from '../demands'
import { commonest, holdsForMost, literal, type Language } from './subject'

/** Each rewrites a part of a date or a time as the letters that stand for it. */
const MASKS: [RegExp, string][] = [
  [/^\d{4}([-/.])\d\d\1\d\d/, 'YYYY$1MM$1DD'],
  [/^\d{4}年\d\d?月\d\d?日/, 'YYYY年M月D日'],
  [/(?<=:\d\d)\.\d{3}/, '.sss'],
  [/(?<=:\d\d(\.sss)?)[+-]\d\d:\d\d$/, '±hh:mm'],
  [/^\d{4}-(0\d|1[0-2])$/, 'YYYY-MM'],
  [/^(19|20)\d\d(0\d|1[0-2])[0-3]\d$/, 'YYYYMMDD'],
  [/^(1[3-9]|[23]\d)([-/.])\d\d\2\d{4}/, 'DD$2MM$2YYYY'],
  [/^\d\d([-/.])(1[3-9]|[23]\d)\1\d{4}/, 'MM$1DD$1YYYY'],
  [/\d\d?:\d\d ?[AP]M$/, 'H:MM AM/PM'],
  [/(?<![\d+-])\d\d:\d\d:\d\d/, 'HH:MM:SS'],
  [/(?<![\d+-])\d\d:\d\d/, 'HH:MM'],
]

/** Such as `YYYY-MM-DD`, where most of the values are dates or times of one form. */
export function maskOf(values: Json[]): string | undefined {
  const texts = values.filter((value) => typeof value === 'string')
  const masks = texts.map((text) => MASKS.reduce((rest, [pattern, mask]) => rest.replace(pattern, mask), text))
  const [mask] = commonest(
    masks.filter((each, index) => each !== texts[index] && /^[YMDHSTZAPhms年月日±:./ -]+$/.test(each)),
    1,
  )
  // 05/01/2023 fits the mask that its neighbours show.
  const outline = (text: string): string => text.replace(/[YMDHS\d]+/g, '9')
  return mask && holdsForMost(masks, (each) => outline(each) === outline(mask)) ? mask : undefined
}

export function partsIn(value: Json | undefined): string[] {
  return typeof value === 'string' ? value.split(/[,，]/) : [toJson(value ?? null)]
}

/** Labels may disagree, as `Paris` and `Paris, France` do. A text must teach one form. */
export function usualParts(values: (Json | undefined)[]): number | undefined {
  return commonest(
    values.map((value) => partsIn(value).length),
    1,
  )[0]
}

const DATES = /\d{4}[-/.年]\d\d?[-/.月]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\b20\d\d(-[01]\d|[01]\d[0-3]\d)\b/g

/** True where a date is not all in these words. It then hangs on today, and would mislead tomorrow. */
export function hangsOnToday(value: Json, said: string): boolean {
  const numbersIn = (text: string): number[] => text.match(/\d+/g)?.map(Number) ?? []
  return (toJson(value).match(DATES) ?? []).some((date) => {
    const parted = /^\d{8}$/.test(date) && !said.includes(date) ? date.replace(/(....)(..)/, '$1-$2-') : date
    const unsaid = numbersIn(parted).filter((number) => !numbersIn(said).includes(number))
    // The month may be said by its name.
    return unsaid.length > 1 || unsaid.some((number) => number > 12)
  })
}

/** A list that was sent with as many items as were due counts item by item. */
export function byItem(faults: Blame[]): Blame[] {
  return faults.flatMap((fault) => {
    const { sent, due } = fault
    if (!Array.isArray(sent) || !Array.isArray(due) || sent.length !== due.length) return fault
    const lacking = due.filter((item) => !sent.includes(item))
    return sent
      .filter((item) => !due.includes(item))
      .map((item, index) => ({ ...fault, sent: item, due: lacking[index] }))
  })
}

/** What sets the right values apart from those that the model sent, where one sentence can say it. */
export function describeShape(demands: Demand[], all: Blame[], language: Language): string | undefined {
  const faults = byItem(all)
  const values = demands.flatMap(({ due }) => due.slice(0, 1))
  const texts = (values as unknown[]).flat().filter((value) => typeof value === 'string')
  const pairs = faults.flatMap(({ sent, due }) =>
    typeof sent === 'string' && typeof due === 'string' ? { sent, due } : [],
  )
  const mostly = (holds: (pair: { sent: string; due: string }) => boolean): boolean => holdsForMost(pairs, holds)
  const hasComma = (text: string): boolean => /[,，]/.test(text)

  if (mostly(({ sent, due }) => hasComma(due) && !hasComma(sent)))
    return language.say(
      'Add the part after the comma even if the user leaves it out.',
      '即使用户没有说，也要补上逗号后面的部分。',
    )
  if (mostly(({ sent, due }) => hasComma(sent) && !hasComma(due)))
    return language.say('Leave out any part after a comma.', '不要带上逗号后面的部分。')
  const { length } = texts[0] ?? ''
  if (length > 1 && length < 5 && texts.every((text) => text.length === length && /^[A-Z]+$/.test(text)))
    return language.say(
      `Use the code of ${length} capital letters, not the name.`,
      `使用 ${length} 位大写字母代码，不要用名称。`,
    )
  const [prefix] = /^\D+(?=\d+$)/.exec(texts[0] ?? '') ?? []
  if (prefix && new Set(texts).size > 1 && texts.every((text) => text.startsWith(prefix)))
    return language.say(`It always starts with ${literal(prefix)}.`, `总是以 ${literal(prefix)} 开头。`)
  const endings = pairs.map(({ sent, due }) => (due.startsWith(sent) ? due.slice(sent.length) : undefined))
  const [ending] = commonest(endings, 1)
  if (ending && pairs.length > 1 && texts.every((text) => text.endsWith(ending)))
    return language.say(`It always ends with ${literal(ending)}.`, `总是以 ${literal(ending)} 结尾。`)
  if (holdsForMost(endings, (each) => !!each))
    return language.say('Write it in full, even if the user shortens it.', '即使用户用了简称，也要写完整。')
  if (mostly(({ sent, due }) => isChinese(sent) && /^\p{Script=Latin}[^\p{Script=Han}]*$/u.test(due)))
    return language.say('Write it in English, whatever language the user writes.', '无论用户用什么语言，都用英文填写。')
  if (mostly(({ sent, due }) => isChinese(due) && !isChinese(sent)))
    return language.say('Write it in Chinese.', '用中文填写。')
  if (mostly(({ sent, due }) => sent.toLowerCase() === due)) return language.say('Use lower case.', '使用小写字母。')
  if (mostly(({ sent, due }) => sent.toUpperCase() === due)) return language.say('Use capitals.', '使用大写字母。')
  if (mostly(({ sent, due }) => sent.includes(due)))
    return language.say('Give it alone, with no words around it.', '只填写名称本身，不要附加其他字词。')

  const ratios = faults.map(({ sent, due }) =>
    isNumeric(sent) && isNumeric(due) ? Number((Number(due) / Number(sent)).toPrecision(6)) : undefined,
  )
  const [ratio] = commonest(ratios, 1)
  // Where some users already speak in the tool's unit, no one factor is right.
  const isSaidAsDue = ({ request, due }: Demand): boolean => due.some((value) => holdsWords(request, asText(value)))
  if (demands.some(isSaidAsDue)) return undefined
  if (!ratio || !Number.isFinite(ratio) || ratios.length < 2 || !holdsForMost(ratios, (each) => each === ratio))
    return undefined
  const divisor = Math.round(1 / ratio)
  if (ratio >= 10) return language.say(`Multiply the user’s number by ${ratio}.`, `把用户说的数字乘以 ${ratio}。`)
  return divisor >= 10 && ratio > 0
    ? language.say(`Divide the user’s number by ${divisor}.`, `把用户说的数字除以 ${divisor}。`)
    : undefined
}
