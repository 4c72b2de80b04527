import { isObject, jsonEqual, own, type Json, type JsonObject } from '../json'
import { entryOf, memoize } from '../maps'
import { childOf, defaultOf, type SchemaCursor } from '../schema/navigate'
import type { Subject } from './matcher'
import { conditionsOf, isMatcher } from './matcher-syntax'
import { FOLDS, MATCHERS } from './matchers'

type Fold = (text: string) => string
type Test = (glance: Glance) => boolean

/**
 * A value that is weighed against very many expectations, where a diff for each would be too slow.
 * Its "no" is sure. Its "yes" only means that a diff must decide.
 */
export class Glance implements Subject {
  readonly value: Json | undefined
  readonly isSent: boolean
  readonly text: string | undefined
  readonly items: Glance[] | undefined
  #schema: SchemaCursor
  #properties = new Map<string, Glance>()
  #folded = new Map<Fold, string | undefined>()

  constructor(sent: Json | undefined, schema: SchemaCursor) {
    const value = (this.value = sent === undefined ? defaultOf(schema) : sent)
    this.isSent = sent !== undefined
    this.text = typeof value === 'string' ? value.normalize() : undefined
    this.items = Array.isArray(value) ? value.map((item, index) => new Glance(item, childOf(schema, index))) : undefined
    this.#schema = schema
  }

  meets = (expected: Json): boolean => {
    // A key that counts as left out may have been sent as null.
    if (expected === null) return true
    if (typeof expected === 'string') return this.text === expected.normalize()
    if (typeof expected !== 'object') return jsonEqual(expected, this.value)
    if (!Array.isArray(expected)) return testsOf(expected).every((test) => test(this))
    return this.items?.length === expected.length && this.items.every((item, index) => item.meets(expected[index]!))
  }

  isRuledToMeet = (): boolean => true

  at(key: string): Glance {
    return entryOf(this.#properties, key, () => {
      const sent = isObject(this.value) ? own(this.value, key) : undefined
      return new Glance(sent, childOf(this.#schema, key))
    })
  }

  folded(fold: Fold): string | undefined {
    return entryOf(this.#folded, fold, () => this.text && fold(this.text))
  }
}

/** How many of the keys of an expected object are surely wrong. Its times must have been filled in. */
export function countMisses(expected: Json, glance: Glance): number {
  if (!isObject(expected)) return Number(!glance.meets(expected))
  return testsOf(expected).reduce((misses, test) => misses + Number(!test(glance)), 0)
}

const testsOf = memoize((expected: JsonObject): Test[] =>
  isMatcher(expected) ? conditionTests(expected) : keyTests(expected),
)

function keyTests(expected: JsonObject): Test[] {
  return Object.entries(expected).map(
    ([key, item]): Test =>
      (glance) =>
        glance.at(key).meets(item),
  )
}

function conditionTests(matcher: JsonObject): Test[] {
  return Array.from(conditionsOf(matcher), ([name, written]): Test => {
    // It would turn an unsure "yes" into a "no".
    if (name === '$not') return () => true
    const fold = own<Fold>(FOLDS, name)
    if (!fold) return (glance) => MATCHERS[name].holds(written, glance)
    const due = fold(written[name] as string)
    return (glance) => glance.folded(fold) === due
  })
}
