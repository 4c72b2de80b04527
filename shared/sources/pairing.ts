// Finds each recorded tool again among those that the sources hold now, though it was renamed or moved.
import type { SourceTool } from '../format/link'
import { isObject, unlessEmpty } from '../json'
import { toJson } from '../json-text'
import { termsOf } from '../language/terms'
import { entryOf } from '../maps'

interface Clue {
  keyOf: (tool: SourceTool) => unknown
  confirm?: (old: SourceTool, now: SourceTool) => boolean
}

/** The surest comes first. A clue counts only where it fits one tool on each side. */
const CLUES: Clue[] = [
  { keyOf: ({ file, shipped }) => [file, shipped.name] },
  { keyOf: ({ shipped }) => shipped.name },
  { keyOf: ({ shipped: { code, http } }) => code ?? (http && [http.method, http.url]) },
  { keyOf: ({ shipped }) => shipped.description },
  {
    keyOf: ({ file, shipped: { parameters } }) =>
      isObject(parameters?.properties) && unlessEmpty(parameters.properties) && [file, parameters.properties],
    confirm: sharesMostWords,
  },
]

export function pairTools<Old extends SourceTool, Now extends SourceTool>(
  recorded: Old[],
  found: Now[],
): Map<Old, Now> {
  const pairs = new Map<Old, Now>()
  const [lost, unclaimed] = [new Set(recorded), new Set(found)]
  const pair = (old: Old, now: Now): void => {
    pairs.set(old, now)
    lost.delete(old)
    unclaimed.delete(now)
  }
  // Namesakes in one file, as a list of definitions may hold, are told apart by all that they say.
  for (const { keyOf, confirm } of [{ keyOf: ({ file, shipped }) => [file, shipped] } as Clue, ...CLUES]) {
    const candidates = groupBy(unclaimed, keyOf)
    for (const [key, [old, ...rivals]] of groupBy(lost, keyOf)) {
      const [now, ...others] = candidates.get(key) ?? []
      if (now && rivals.length + others.length === 0 && (confirm?.(old!, now) ?? true)) pair(old!, now)
    }
  }
  return pairs
}

function groupBy<Item extends SourceTool>(items: Set<Item>, keyOf: Clue['keyOf']): Map<string, Item[]> {
  const groups = new Map<string, Item[]>()
  for (const item of items) {
    const key = keyOf(item)
    if (key) entryOf(groups, toJson(key), () => []).push(item)
  }
  return groups
}

function sharesMostWords(old: SourceTool, now: SourceTool): boolean {
  const [before, after] = [old, now].map(
    ({ shipped }) => new Set(termsOf(`${shipped.name} ${shipped.description ?? ''}`)),
  )
  const shared = [...before!].filter((term) => after!.has(term)).length
  return shared * 2 > Math.max(before!.size, after!.size)
}
