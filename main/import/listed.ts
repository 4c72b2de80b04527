import { UserError } from '#shared/errors'
import type { Found, ImportFormat } from '#shared/import/found'
import type { Json } from '#shared/json'
import { Collector } from './collector'
import { addDefinition } from './definitions'

/** Loading a module may import a whole framework from a cold disk. */
export const LOAD_TIMEOUT_MS = 60_000

/** A tool that a user's module holds, as its own LangChain would send it, or why that failed. */
export interface ListedTool {
  /** The variable that holds it, followed by `.NAME` where that is a collection. */
  place: string
  definition?: Json
  returnDirect?: boolean
  error?: string
}

export function collectListed(format: ImportFormat, listed: ListedTool[], codeOf?: (place: string) => string): Found {
  if (listed.length === 0)
    throw new UserError(
      'The module exports no LangChain tool, by itself or in a list. A tool that a function makes must be exported once it is made.',
    )
  const collector = new Collector()
  for (const { place, definition, returnDirect, error } of listed) {
    collector.attempt(place, () => {
      if (definition === undefined) throw new UserError(`LangChain cannot write its schema as JSON: ${error}`)
      addDefinition(collector, definition, { returnDirect: returnDirect || undefined, code: codeOf?.(place) })
    })
  }
  if (!codeOf) collector.note('Only the definitions come in. Give each tool fixtures or another body to run it.')
  return collector.finish(format)
}
