/** Equal for two requests that differ only in letter case, spacing or punctuation. */
export function requestKey(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/(?:[\s,!?'"，。、]|\.(?!\d))+/gu, (gap, at: number, all: string) =>
      // "1 12" is not "11 2".
      /\s/.test(gap) && /\d/.test(all[at - 1] ?? '') && /\d/.test(all[at + gap.length] ?? '') ? ' ' : '',
    )
}
