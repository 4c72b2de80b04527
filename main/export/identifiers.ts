/** The words of a name, in any script. What is left is legal in both languages' identifiers. */
function wordsOf(name: string): string[] {
  const spaced = name.normalize('NFKC').replace(/(\p{Ll}|\d)(\p{Lu})/gu, '$1 $2')
  // Letters newer than a compiler's Unicode tables would not compile, so only long-settled blocks are kept.
  return (
    spaced.match(
      /[A-Za-z0-9\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u00ff\u0410-\u044f\u3041-\u3096\u30a1-\u30fa\u4e00-\u9fa5\uac00-\ud7a3]+/g,
    ) ?? []
  )
}

function legalWords(name: string, fallback: string): string[] {
  const words = wordsOf(name).map((word) => word.toLowerCase())
  return /^\d|^$/.test(words[0] ?? '') ? [fallback, ...words] : words
}

// `ß` and `ÿ` have no capital among the letters that are kept.
const capitalised = (word: string): string => word.replace(/^[^ßÿ]/, (letter) => letter.toUpperCase())

export function snakeCase(name: string, fallback = 'tool'): string {
  return legalWords(name, fallback).join('_')
}

export function pascalCase(name: string, fallback = 'tool'): string {
  return legalWords(name, fallback).map(capitalised).join('')
}

export function camelCase(name: string, fallback = 'tool'): string {
  return legalWords(name, fallback)
    .map((word, index) => (index > 0 ? capitalised(word) : word))
    .join('')
}

/** Hands out distinct names. One that is reserved gets the suffix, and one that is taken a number. */
export function namer(reserved: Iterable<string>, suffix: string, separator = ''): (name: string) => string {
  const forbidden = new Set(reserved)
  const taken = new Set<string>()
  return (wanted) => {
    const base = forbidden.has(wanted) ? wanted + suffix : wanted
    let name = base
    for (let number = 2; taken.has(name) || forbidden.has(name); number++) name = `${base}${separator}${number}`
    taken.add(name)
    return name
  }
}
