/** FNV-1a, in 32 bits. It tells texts apart, and is no defence against one that is made to collide. */
export function digestOf(text: string): number {
  let digest = 0x811c9dc5
  for (const character of text) digest = Math.imul(digest ^ character.codePointAt(0)!, 0x01000193)
  return digest
}

/** A seeded generator of numbers in [0, 1): the same seed gives the same series on every machine. */
export function seededRandom(seed: number | string): () => number {
  let state = digestOf(String(seed))
  return () => {
    state = (state + 0x9e3779b9) | 0
    let mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad)
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97)
    return ((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32
  }
}

export function shuffled<T>(items: readonly T[], random: () => number): T[] {
  const result = [...items]
  for (let index = result.length - 1; index > 0; index--) {
    const other = Math.floor(random() * (index + 1))
    ;[result[index], result[other]] = [result[other]!, result[index]!]
  }
  return result
}
