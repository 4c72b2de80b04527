import type { Definition } from '../../format/tool'
import { substanceOf } from '../prose'

/** The share of their terms that two tools must have in common. */
const ALIKE = 0.75
const FEWEST_TERMS = 2

export interface Wording extends Pick<Definition, 'name' | 'description'> {
  id: string
  terms: string[]
  /** The terms that its name and its description both hold. */
  theme: string[]
}

export function wordingOf(id: string, { name, description }: Definition): Wording {
  const terms = [...new Set(substanceOf(description))]
  return { id, name, description, terms, theme: substanceOf(name).filter((term) => terms.includes(term)) }
}

/** For each tool, the first that reads like it, among those that a model may see beside it. */
export function findLookalikes(
  wordings: Wording[],
  areOfferedTogether: (left: string, right: string) => boolean,
): Map<string, Wording> {
  const lookalikes = new Map<string, Wording>()
  const holders = new Map<string, number[]>()
  const shared = new Uint32Array(wordings.length)
  for (const [index, wording] of wordings.entries()) {
    if (wording.terms.length < FEWEST_TERMS) continue
    const met: number[] = []
    for (const term of wording.terms) {
      if (!holders.has(term)) holders.set(term, [])
      for (const earlier of holders.get(term)!) if (shared[earlier]!++ === 0) met.push(earlier)
      holders.get(term)!.push(index)
    }
    for (const earlier of met) {
      const other = wordings[earlier]!
      const overlap = shared[earlier]! / (wording.terms.length + other.terms.length - shared[earlier]!)
      shared[earlier] = 0
      if (overlap < ALIKE || (lookalikes.has(wording.id) && lookalikes.has(other.id))) continue
      if (pointsTo(wording, other) || pointsTo(other, wording) || !areOfferedTogether(wording.id, other.id)) continue
      if (!lookalikes.has(wording.id) && !standsOut(wording, other)) lookalikes.set(wording.id, other)
      if (!lookalikes.has(other.id) && !standsOut(other, wording)) lookalikes.set(other.id, wording)
    }
  }
  return lookalikes
}

/** A description that names the other tool has drawn the line between them. */
function pointsTo({ description }: Wording, { name }: Wording): boolean {
  return description.includes(/[_-]|[a-z][A-Z]/.test(name) ? name : `\`${name}\``)
}

/** One word is enough where the name stresses it too: soccer scores, basketball scores. */
function standsOut({ theme }: Wording, other: Wording): boolean {
  return theme.some((term) => !other.terms.includes(term))
}
