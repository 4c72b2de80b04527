/** Equal for two names that some disk takes for one file. */
export function foldName(name: string): string {
  return name.normalize('NFC').toLowerCase()
}

/** `name`, or `name-2` and so on. Letter case is ignored, since names become files. */
export function uniqueName(name: string, taken: Iterable<string>, separator?: string): string {
  return nameClaimer(taken, separator)(name)
}

/** `uniqueName` for thousands of names: each call takes its name for good, and costs no more than the first. */
export function nameClaimer(taken: Iterable<string> = [], separator = '-'): (name: string) => string {
  const claimed = new Set(Array.from(taken, foldName))
  const lastNumbers = new Map<string, number>()
  return (name) => {
    let number = lastNumbers.get(name) ?? 1
    let candidate = name
    while (claimed.has(foldName(candidate))) candidate = `${name}${separator}${++number}`
    lastNumbers.set(name, number)
    claimed.add(foldName(candidate))
    return candidate
  }
}
