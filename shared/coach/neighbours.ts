import type { Project } from '../format/project'
import { definitionOf } from '../format/tool'
import { termsOf } from '../language/terms'

/** The IDs of the other tools, those first whose name and description share most words with this one's. */
export function neighboursOf({ tools }: Pick<Project, 'tools'>, toolId: string): string[] {
  const termsIn = (id: string): Set<string> => {
    const { name, description } = definitionOf(id, tools[id]!)
    return new Set(termsOf(`${name} ${description}`))
  }
  const own = termsIn(toolId)
  const likeness = (id: string): number => {
    const terms = termsIn(id)
    return [...terms].filter((term) => own.has(term)).length / Math.max(1, terms.size + own.size)
  }
  return Object.keys(tools)
    .filter((id) => id !== toolId)
    .map((id) => ({ id, likeness: likeness(id) }))
    .sort((left, right) => right.likeness - left.likeness)
    .map(({ id }) => id)
}
