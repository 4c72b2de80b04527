const STOP_WORDS = new Set(
  `a about all also am an and any are as at be been but by can could did do does for from get give good had has have hello
  her hi him his how i if in into is it its just let like may me much my need no not of on one only or our out please
  return returns s she should so some such t tell than thank thanks that the their them then there these they this to tool
  two up us use used user want was we were what when where which who why will with would you your
  一下 一个 什么 可以 怎么 请问 你好 谢谢 帮我 我们 这个 那个 有没 没有 时候 使用 用户 工具 返回 如果`.split(/\s+/),
)

/** Scripts that put no spaces between words. */
const UNSPACED = '\\p{Script=Han}\\p{Script=Hiragana}\\p{Script=Katakana}\\p{Script=Thai}'
const RUNS = new RegExp(`([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\\p{L}\\p{M}])+`, 'gu')
const CHINESE_PARTICLES = /[的了吗呢吧啊呀和与或是在]/

/** Enough stemming for "cities" to meet "city" and "dividing" to meet "divide". */
function stem(word: string): string {
  const stripped = word.replace(/(?<=..)(ies|ied)$/, 'y').replace(/(?<=...)(ing|ed|er|(?<!s)s)$/, '')
  return stripped.replace(/(?<=...)e$/, '')
}

/** The words of a text that carry meaning, in order. Chinese is cut into overlapping pairs of characters. */
export function termsOf(text: string): string[] {
  const spaced = text
    .normalize('NFKC')
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
  return Array.from(spaced.matchAll(RUNS)).flatMap(([run, unspaced]) => {
    if (!unspaced) return STOP_WORDS.has(run) || run.length < 2 ? [] : [stem(run)]
    const pairs = run
      .split(CHINESE_PARTICLES)
      .flatMap((part) =>
        Array.from(part).flatMap((character, index, all) => (index > 0 ? [all[index - 1] + character] : [])),
      )
    return pairs.filter((pair) => !STOP_WORDS.has(pair))
  })
}

export function isChinese(text: string): boolean {
  return /\p{Script=Han}/u.test(text)
}
