import { basename } from 'node:path'
import { mapKeys } from '#shared/json'
import type { ExportFile } from '../types'

// The helpers that exported code calls are real source files, as are the engine's own for finding a user's tools.
const SOURCES = mapKeys(
  import.meta.glob<string>(['../support/python/*.py', '../../tools/python/*.py'], {
    query: '?raw',
    import: 'default',
    eager: true,
  }),
  (path) => basename(path, '.py'),
)

/** The helpers with these names, and those that they import in turn. */
export function supportFiles(names: Iterable<string>): ExportFile[] {
  const needed = new Set(names)
  for (const name of needed) {
    for (const [, module, list] of SOURCES[name]!.matchAll(/^from \.(\w*) import (.+)/gm))
      for (const other of module ? [module] : list!.split(', ')) needed.add(other)
  }
  return [...needed].sort().map((name) => ({ path: `support/${name}.py`, text: SOURCES[name]! }))
}
