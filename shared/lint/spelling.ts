import { distance } from 'fastest-levenshtein'
import { spaced } from './prose'

export function lettersOf(name: string): string {
  return spaced(name).replaceAll(' ', '')
}

export function onlyOne<T>(items: T[]): T | undefined {
  return items.length === 1 ? items[0] : undefined
}

/**
 * The parameter that a name which does not exist stands for. That is certain where only the style differs, as `cityName`
 * for `city`, or for a slip such as `numbr`. Any other single letter is a guess, as `county` for `country`.
 */
export function parameterMeantBy(name: string, names: string[]): { meant?: string; isCertain: boolean } {
  const stemOf = (text: string): string => lettersOf(text).replace(/(?<=.{3})(?:s|name)$/, '')
  const restyled = onlyOne(names.filter((other) => stemOf(other) === stemOf(name)))
  if (restyled !== undefined) return { meant: restyled, isCertain: true }
  const meant = onlyOne(names.filter((other) => name.length > 3 && distance(lettersOf(other), lettersOf(name)) === 1))
  return { meant, isCertain: meant !== undefined && isSlipFor(spaced(name), spaced(meant)) }
}

/** A vowel or half of a double letter is missing inside a long word, which hardly ever leaves another word. */
function isSlipFor(written: string, meant: string): boolean {
  const at = meant.split('').findIndex((letter, index) => letter !== written[index])
  if (at < 1 || written !== meant.slice(0, at) + meant.slice(at + 1)) return false
  const [before, after] = [/[a-z]*$/.exec(meant.slice(0, at))![0], /^[a-z]*/.exec(meant.slice(at + 1))![0]]
  const isSlight = /[aeiou]/.test(meant[at]!) || meant[at] === before.at(-1)
  return isSlight && before !== '' && after !== '' && (before + after).length >= 5
}
