import { isDeeperThan, isObject, parseJson, type Json, type JsonObject } from '#shared/json'
import { toJson } from '#shared/json-text'
import { LIMITS } from '#shared/limits'
import type { RequestedCall } from '../../tools/call'
import { textIn } from './protocol'

/** Reads the calls of one reply, mending what servers get wrong and noting each repair. */
export class CallReader {
  readonly repairs: string[] = []
  #usedIds: Set<string>

  constructor(usedIds: Set<string>) {
    this.#usedIds = usedIds
  }

  read(id: Json | undefined, name: Json | undefined, args: Json | undefined, due: 'text' | 'object'): RequestedCall {
    const toolName = textIn(name) || '(no name)'
    return { id: this.#uniqueId(textIn(id), toolName), name: toolName, ...this.#arguments(args, toolName, due) }
  }

  #uniqueId(id: string, name: string): string {
    const isSound = id !== '' && !this.#usedIds.has(id)
    const unique = isSound ? id : mintId(this.#usedIds)
    if (!isSound)
      this.repairs.push(
        `The call of \`${name}\` had ${id ? 'an ID that was already used' : 'no ID'}, and was given one.`,
      )
    this.#usedIds.add(unique)
    return unique
  }

  #arguments(sent: Json | undefined, name: string, due: 'text' | 'object'): Pick<RequestedCall, 'args' | 'malformed'> {
    const repaired = (how: string, args: JsonObject): { args: JsonObject } => {
      this.repairs.push(`The arguments of \`${name}\` ${how}.`)
      return { args }
    }
    if (sent === undefined || sent === null || (typeof sent === 'string' && ['', 'null'].includes(sent.trim()))) {
      return repaired('were empty, and were read as {}', {})
    }
    const once = typeof sent === 'string' ? parseJson(sent) : sent
    const args = typeof once === 'string' ? parseJson(once) : once
    if (isDeeperThan(args, LIMITS.nesting))
      return { args: {}, malformed: `(nested deeper than the limit of ${LIMITS.nesting} levels)` }
    if (!isObject(args)) return { args: {}, malformed: typeof sent === 'string' ? sent : toJson(sent) }
    if (typeof once === 'string') return repaired('were encoded twice', args)
    const came = typeof sent === 'string' ? 'text' : 'object'
    return came === due
      ? { args }
      : repaired(
          came === 'text' ? 'came as JSON text instead of an object' : 'came as an object instead of JSON text',
          args,
        )
  }
}

/** Nine letters and digits, the one shape that every server takes. Counted, not random, so that recordings replay. */
export function mintId(used: Set<string>): string {
  for (let number = used.size + 1; ; number++) {
    const id = `call${String(number).padStart(5, '0')}`
    if (!used.has(id)) return id
  }
}
