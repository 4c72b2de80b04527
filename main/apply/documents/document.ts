import type { Json, Path } from '#shared/json'
import type { Rewrite, SourceFile } from '../text/splices'

/** A JSON or YAML file that can be changed in place. */
export interface DataDocument {
  file: SourceFile
  value: Json
  /** Where the value at `path` is written, or else the nearest one above it. */
  startOf(path: Path): number
  /** Writes a string, or removes the key. Undefined where the document has no place for it. */
  set(path: Path, text: string | undefined): Rewrite | undefined
}

/** A new `description` goes after the last of these that its object has. */
export const LEADING_KEYS = ['name', 'in', 'type', 'title', 'operationId', 'summary']
