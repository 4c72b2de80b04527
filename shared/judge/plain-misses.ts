import { isObject, own, type Json, type JsonObject } from '../json'
import { entryOf } from '../maps'
import { isMatcher } from '../matchers/matcher-syntax'
import { FOLDS } from '../matchers/matchers'

type Fold = (text: string) => string
type IsMiss = (sent: Json | undefined) => boolean

const exactly: Fold = (text) => text.normalize()

/** Counts the arguments that are wrong at a glance, which spares a diff where very many calls are weighed against each other. */
export class PlainMisses {
  #folded = new Map<Fold, Map<string, string>>()

  counterFor(expected: Json | undefined): (sent: JsonObject) => number {
    const entries = isObject(expected) && !isMatcher(expected) ? Object.entries<Json>(expected) : []
    const tests = entries.map(([key, value]) => ({ key, isMiss: this.#testFor(value) }))
    return (sent) => tests.filter(({ key, isMiss }) => isMiss?.(sent[key])).length
  }

  #testFor(expected: Json): IsMiss | undefined {
    if (typeof expected === 'number' || typeof expected === 'boolean')
      return (sent) => ['string', 'number', 'boolean'].includes(typeof sent) && sent !== expected
    const [name = '', operand = expected] = isObject(expected) ? (Object.entries<Json>(expected)[0] ?? []) : []
    const fold = isObject(expected) ? own<Fold>(FOLDS, name) : exactly
    // A text that names a time is not yet what it will be compared as.
    if (!fold || typeof operand !== 'string' || operand.includes('{{')) return undefined
    const [due, known] = [fold(operand), entryOf(this.#folded, fold, () => new Map())]
    return (sent) =>
      typeof sent === 'string'
        ? entryOf(known, sent, () => fold(sent.normalize())) !== due
        : typeof sent === 'number' || typeof sent === 'boolean'
  }
}
