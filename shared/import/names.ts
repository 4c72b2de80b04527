/** The nearest name that every provider takes. */
export function toToolName(text: string): string {
  const name = (text.normalize('NFKC').match(/[\w-]+/g) ?? []).join('_')
  return (/^[A-Za-z_]/.test(name) ? name : `_${name}`).slice(0, 64)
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
