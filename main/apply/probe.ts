// Finds which descriptions a place in the source feeds, by putting a marker there and reading the source. That follows
// any import, helper or decorator, and shows what is shared.
import { definitionOf } from '#shared/format/tool'
import { own, type Json, type Path } from '#shared/json'
import { entryOf } from '#shared/maps'
import type { Field } from './places'
import type { Rehearsal } from './rehearsal'
import { keyOf, overlap, type Rewrite } from './text/splices'

const MARKER = /Zq(\d+)qZ/g

/** Writes a marker. */
export type Mark = (marker: string) => Rewrite

/** `at` is where the marker stood in the text, not counting other markers. */
export interface Landing extends Field {
  at: number
}

/** Marks that are alike share one list. */
export async function probe(rehearsal: Rehearsal, marks: Mark[]): Promise<Landing[][]> {
  const distinct = new Map<string, { rewrite: Rewrite; landings: Landing[] }>()
  const results = marks.map((mark) =>
    entryOf(distinct, mark('Zq0qZ').map(keyOf).join(), () => ({ rewrite: mark(`Zq${distinct.size}qZ`), landings: [] })),
  )
  const numbered = [...distinct.values()]
  const read = async (rewrites: Rewrite[]): Promise<void> => {
    const readings = overlap(rewrites.flat()) ? undefined : await rehearsal.read(rewrites.flat())
    if (!readings || readings.some(({ error }) => error !== undefined)) {
      // A wrong guess may keep the source from loading, and must not hide the right ones.
      if (rewrites.length > 1) for (const half of halvesOf(rewrites)) await read(half)
      return
    }
    for (const { linked, found } of readings) {
      for (const tool of linked.tools) {
        const marked = own(found!.tools, tool.key)
        for (const { path, text } of marked ? stringsIn({ ...definitionOf(tool.key, marked) }) : [])
          for (const { 1: number, index } of text.matchAll(MARKER))
            numbered[Number(number)]?.landings.push({ tool, path, at: text.slice(0, index).replace(MARKER, '').length })
      }
    }
  }
  await read(numbered.map(({ rewrite }) => rewrite))
  return results.map(({ landings }) => landings)
}

export function halvesOf<Item>(items: Item[]): Item[][] {
  return [items.slice(0, items.length >> 1), items.slice(items.length >> 1)]
}

function stringsIn(value: Json, path: Path = []): { path: Path; text: string }[] {
  if (typeof value === 'string') return [{ path, text: value }]
  if (typeof value !== 'object' || value === null) return []
  return Object.entries(value).flatMap(([key, item]) =>
    stringsIn(item, [...path, Array.isArray(value) ? Number(key) : key]),
  )
}
