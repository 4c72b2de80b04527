import { join } from 'node:path'
import { readBfcl } from '#main/import/bfcl'
import { readEntries } from '#main/import/entries'
import { readText } from '#main/system/files'
import type { Tool } from '#shared/format/tool'
import { nameClaimer } from '#shared/names'
import { BFCL } from './needs'

export const BFCL_SETS = ['simple_python', 'multiple', 'parallel', 'parallel_multiple', 'irrelevance']

export const bfclPath = (set: string, folder = '') => join(BFCL, folder, `BFCL_v4_${set}.json`)

/** One set's tools, by ID, and cases. */
export function bfclSet(set: string) {
  return readBfcl(readEntries(readText(bfclPath(set))!), readText(bfclPath(set, 'possible_answer')))
}

/** Every distinct tool of the five sets, by ID. The IDs are unique, and the names are not. */
export function bfclTools(): Record<string, Tool> {
  const tools = BFCL_SETS.flatMap((set) => Object.values(bfclSet(set).tools))
  const distinct = new Map(tools.map((tool) => [JSON.stringify(tool), tool]))
  const claim = nameClaimer()
  return Object.fromEntries([...distinct.values()].map((tool) => [claim(tool.name!), tool]))
}
