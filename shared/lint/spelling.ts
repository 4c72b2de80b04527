import { distance } from 'fastest-levenshtein'
import { spaced } from './prose'

export function lettersOf(name: string): string {
  return spaced(name).replaceAll(' ', '')
}

export function onlyOne<T>(items: T[]): T | undefined {
  return items.length === 1 ? items[0] : undefined
}

/**
 * The parameter that a name which does not exist stands for. That is certain where only the style differs: `cityName`
 * for `city`, never `country` for `county`. One letter apart it is a guess, and `min_stops` for `max_stops` is none.
 */
export function parameterMeantBy(name: string, names: string[]): { meant?: string; isCertain: boolean } {
  const stemOf = (text: string): string => lettersOf(text).replace(/(?<=.{3})(?:s|name)$/, '')
  const restyled = onlyOne(names.filter((other) => stemOf(other) === stemOf(name)))
  const isTypo = (other: string): boolean => name.length > 3 && distance(lettersOf(other), lettersOf(name)) === 1
  return { meant: restyled ?? onlyOne(names.filter(isTypo)), isCertain: restyled !== undefined }
}
