import type { Definition } from '../../format/tool'
import { substanceOf } from '../prose'

/** The share of their terms that two tools must have in common. */
const ALIKE = 0.75
const FEWEST_TERMS = 2

export interface Gist extends Pick<Definition, 'name' | 'description'> {
  id: string
  terms: string[]
  /** The terms that its name and its description both hold. */
  theme: string[]
}

export function gistOf(id: string, { name, description }: Definition): Gist {
  const terms = [...new Set(substanceOf(description))]
  return { id, name, description, terms, theme: substanceOf(name).filter((term) => terms.includes(term)) }
}

/** For each tool, the first that reads like it, among those that a model may see beside it. */
export function findLookalikes(
  gists: Gist[],
  areOfferedTogether: (left: string, right: string) => boolean,
): Map<string, Gist> {
  const lookalikes = new Map<string, Gist>()
  const holders = new Map<string, number[]>()
  const shared = new Uint32Array(gists.length)
  for (const [index, gist] of gists.entries()) {
    if (gist.terms.length < FEWEST_TERMS) continue
    const met: number[] = []
    for (const term of gist.terms) {
      if (!holders.has(term)) holders.set(term, [])
      for (const earlier of holders.get(term)!) if (shared[earlier]!++ === 0) met.push(earlier)
      holders.get(term)!.push(index)
    }
    for (const earlier of met) {
      const other = gists[earlier]!
      const overlap = shared[earlier]! / (gist.terms.length + other.terms.length - shared[earlier]!)
      shared[earlier] = 0
      if (overlap < ALIKE || (lookalikes.has(gist.id) && lookalikes.has(other.id))) continue
      if (pointsTo(gist, other) || pointsTo(other, gist) || !areOfferedTogether(gist.id, other.id)) continue
      if (!lookalikes.has(gist.id) && !standsOut(gist, other)) lookalikes.set(gist.id, other)
      if (!lookalikes.has(other.id) && !standsOut(other, gist)) lookalikes.set(other.id, gist)
    }
  }
  return lookalikes
}

/** A description that names the other tool has drawn the line between them. */
function pointsTo({ description }: Gist, { name }: Gist): boolean {
  return description.includes(/[_-]|[a-z][A-Z]/.test(name) ? name : `\`${name}\``)
}

/** One word is enough where the name stresses it too: soccer scores, basketball scores. */
function standsOut({ theme }: Gist, other: Gist): boolean {
  return theme.some((term) => !other.terms.includes(term))
}
