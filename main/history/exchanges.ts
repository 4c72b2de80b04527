import { parseJson, valueAt } from '#shared/json'
import { toJson } from '#shared/json-text'
import { entryOf } from '#shared/maps'
import type { Exchange } from '#shared/runs/transcript'

/** An exchange whose request lacks its list of tools. That belongs at the offset `at`, and is made of these definitions. */
export type PackedExchange = Exchange & { tools?: { at: number; ids: number[] } }

/**
 * Every request repeats the tools' definitions, which are most of its size. The history keeps each once for its run.
 */
export class ExchangePacker {
  #keep: (definition: string) => number
  #ids = new Map<string, number>()
  #last: { text: string; ids: number[] } | undefined

  /** `keep` stores a definition, and returns its ID. */
  constructor(keep: (definition: string) => number) {
    this.#keep = keep
  }

  pack(exchange: Exchange): PackedExchange {
    const { request } = exchange
    const at = request.indexOf('"tools":[') + '"tools":'.length
    const holds = (text: string): boolean => request.slice(at, at + text.length) === text
    // Most requests have the list of the one before, which spares parsing them.
    if (!this.#last || !holds(this.#last.text)) {
      const tools = valueAt(parseJson(request), ['tools'])
      const definitions = Array.isArray(tools) ? tools.map((tool) => toJson(tool)) : []
      if (!holds(listOf(definitions))) return exchange
      this.#last = { text: listOf(definitions), ids: definitions.map((definition) => this.#idOf(definition)) }
    }
    const { text, ids } = this.#last
    return { ...exchange, request: request.slice(0, at) + request.slice(at + text.length), tools: { at, ids } }
  }

  #idOf(definition: string): number {
    return entryOf(this.#ids, definition, () => this.#keep(definition))
  }
}

/** Gives back the very text that was sent. */
export function unpackExchange(
  { tools, ...exchange }: PackedExchange,
  definitionsOf: (ids: number[]) => string[],
): Exchange {
  if (!tools) return exchange
  const { request } = exchange
  return {
    ...exchange,
    request: request.slice(0, tools.at) + listOf(definitionsOf(tools.ids)) + request.slice(tools.at),
  }
}

function listOf(definitions: string[]): string {
  return `[${definitions.join(',')}]`
}
