import { definitionOf, type Definition, type Tool } from '../format/tool'
import type { Overlay, Variant } from '../format/variant'
import { isObject, jsonEqual, mergePatch, own, unlessEmpty, withValueAt, type Json, type JsonObject } from '../json'
import { toJson } from '../json-text'
import { overlayTool } from '../runs/applied-variant'

/** The overlay with these parts of the definition reworded. It holds only what differs from the tool. */
export function reword(id: string, tool: Tool, overlay: Overlay, change: Partial<Definition>): Overlay {
  const original = definitionOf(id, tool)
  const wanted = { ...definitionOf(id, overlayTool(tool, overlay)), ...change }
  const ifChanged = (key: 'name' | 'description'): string | undefined =>
    wanted[key] === original[key] ? undefined : wanted[key]
  return withoutUndefined({
    ...overlay,
    name: ifChanged('name'),
    description: ifChanged('description'),
    ...(change.parameters && parametersOverlay(original.parameters, change.parameters)),
  })
}

/** Shows the model `shown` in place of the argument `key`. An empty name, or its own, takes the renaming back. */
export function showArgumentAs(overlay: Overlay, key: string, shown: string): Overlay {
  const names = withValueAt(overlay.renameArgs ?? {}, [key], shown === '' || shown === key ? undefined : shown)
  return withoutUndefined({ ...overlay, renameArgs: unlessEmpty(names) })
}

/** An overlay that changes nothing is left out. */
export function withOverlay(variant: Variant, id: string, overlay: Overlay): Variant {
  const tools = withValueAt(variant.tools ?? {}, [id], unlessEmpty(withoutUndefined(overlay)))
  return withValueAt(variant, ['tools'], unlessEmpty(tools))
}

export function changesNothing({ system, instructions = {}, routing, tools = {} }: Variant): boolean {
  return system === undefined && !routing && [instructions, ...Object.values(tools)].every((part) => !unlessEmpty(part))
}

/** A merge patch keeps up with later edits of the tool, but can neither reorder keys nor write a null. */
function parametersOverlay(original: JsonObject, wanted: JsonObject): Overlay {
  const patch = patchBetween(original, wanted)
  return toJson(mergePatch(original, patch)) === toJson(wanted)
    ? { parameters: unlessEmpty(patch), replaceParameters: undefined }
    : { parameters: undefined, replaceParameters: wanted }
}

function patchBetween(original: JsonObject, wanted: JsonObject): JsonObject {
  const keys = [...new Set([...Object.keys(original), ...Object.keys(wanted)])]
  return Object.fromEntries(
    keys.flatMap((key): [string, Json][] => {
      const [before, after] = [own(original, key), own(wanted, key)]
      if (jsonEqual(before, after)) return []
      return [[key, isObject(before) && isObject(after) ? patchBetween(before, after) : (after ?? null)]]
    }),
  )
}

function withoutUndefined(overlay: Overlay): Overlay {
  return Object.fromEntries(Object.entries(overlay).filter(([, value]) => value !== undefined))
}
