import { foldName } from '../names'

/** Providers take no longer name, for a tool or for a parameter. */
const LONGEST_NAME = 64

/** In the characters that every provider takes. */
export function toLatinName(text: string): string {
  const name = (text.normalize('NFKC').match(/[\w-]+/g) ?? []).join('_')
  return /^[A-Za-z_]/.test(name) ? name : `_${name}`
}

/** The nearest name that every provider takes. */
export function toToolName(text: string): string {
  return toLatinName(text).slice(0, LONGEST_NAME)
}

/** Hands out names that are unique and short enough. A long one loses its middle, since names differ most at the end. */
export function toolNameClaimer(): (name: string) => string {
  const claimed = new Set<string>()
  const fit = (name: string): string => {
    if (name.length <= LONGEST_NAME) return name
    const start = name.slice(0, 24).replace(/[_-][^_-]*$/, '')
    return `${start}_${name.slice(start.length + 1 - LONGEST_NAME).replace(/^[^_-]*[_-](?=.{20})/, '')}`
  }
  return (name) => {
    let candidate = fit(name)
    for (let number = 2; claimed.has(foldName(candidate)); number++) candidate = fit(`${name}_${number}`)
    claimed.add(foldName(candidate))
    return candidate
  }
}

/** Leaves room for the number that tells two IDs apart, within the longest that a file's name may be. */
export function shortened(text: string): string {
  return text.slice(0, 64)
}

/** An ID made of a request's first words, so that importing a file again finds its cases, wherever their rows moved. */
export function caseIdFor(request: string): string {
  const words = request
    .slice(0, 400)
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu) ?? ['case']
  return Array.from(words.slice(0, 8).join('-')).slice(0, 48).join('').replace(/-$/, '')
}

/** A file's name without its folder and extension. */
export function stemOf(path: string): string {
  return path.replace(/^.*[/\\]/s, '').replace(/\.[^.]*$/, '')
}
