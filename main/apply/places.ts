// What the writer of each language offers. These are only candidates: running the source shows which are real.
import type { Definition } from '#shared/format/tool'
import type { WordingPlace } from '#shared/import/found'
import { isObject, valueAt, type Path } from '#shared/json'
import { toJson } from '#shared/json-text'
import type { Framework } from '../tools/worker-protocol'
import type { Role } from './text/pieces'
import type { Rewrite, SourceFile } from './text/splices'

/** A tool as its linked file gives it. */
export interface ShippedTool {
  /** From the project's folder, as the link has it. */
  file: string
  /** Its ID among the tools of that file. */
  key: string
  definition: Definition
  /** Its ID in the project. Undefined for one that is left out, or that this file only passes on. */
  id?: string
  framework?: Framework
  /** Where its Python function or class starts. */
  origin?: { file: string; line: number }
  /** Set for an operation of an OpenAPI document. */
  places?: WordingPlace[]
}

export interface Field {
  tool: ShippedTool
  path: Path
}

export function fieldKey({ tool, path }: Field): string {
  return toJson([tool.file, tool.key, path])
}

/** A file may pass on a tool that is linked to another. It is the same tool, and may change with it. */
export function isTwin(tool: ShippedTool, of: ShippedTool): boolean {
  const [one, other] = [tool, of].map(({ definition }) => toJson([definition.description, definition.parameters]))
  return tool.id === undefined && tool.file !== of.file && one === other
}

/** A description to write. A side that has none is undefined. */
export interface Change extends Field {
  before: string | undefined
  after: string | undefined
}

export interface Place {
  file: SourceFile
  start: number
}

/** Text in the source that is all or part of a description. `start` is where its first word is written. */
export interface Piece extends Place, Role {
  text: string
  /** A framework parses it, so a text that does not survive here may be written at a site. */
  isDocstring?: boolean
  /** `before` is the piece as the description has it. The best way comes first. */
  rewrite(before: string, after: string): Rewrite[]
}

/** The pieces of one expression that occur in a description, which is given without its spaces. */
export type Wording = (squeezed: string) => Piece[]

/** A place that can be given a whole description. */
export interface Site extends Place {
  /** Set for a site that is tried only after the others, since it overrules them. */
  isFallback?: boolean
  /** Set where it may replace the text that is there, as a key of a document does. */
  replaces?: boolean
  /** The best way comes first. */
  write(text: string | undefined): Rewrite[]
  /** As `write`, but harmless where the site turns out to be something else. */
  mark?(text: string): Rewrite
}

export interface Outline {
  wordings: Wording[]
  sitesFor(field: Field): Site[]
}

export interface Parameter {
  name: string
  /** The names in its object, its own too. */
  siblings: string[]
  /** From its schema to the one that is described, such as `items`. */
  inside: Path
  isTopLevel: boolean
}

/** The innermost parameter on a field's path. */
export function parameterOf({ tool, path }: Field): Parameter | undefined {
  let found: Parameter | undefined
  for (let index = 1; index + 1 < path.length; index++) {
    const properties = path[index] === 'properties' && valueAt(tool.definition, path.slice(0, ++index))
    if (!isObject(properties)) continue
    const inside = path.slice(index + 1, -1)
    found = { name: String(path[index]), siblings: Object.keys(properties), inside, isTopLevel: index === 2 }
  }
  return found
}
