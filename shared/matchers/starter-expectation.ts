import { isObject, jsonEqual, mapValues, type Json } from '../json'
import { starterArguments } from '../schema/form'
import type { SchemaCursor } from '../schema/navigate'
import { exactly, isMatcher } from './matcher-syntax'

/** Arguments to start an expectation from, in which a blank accepts any value: nobody means a model to send `""` or 0. */
export function starterExpectation(parameters: SchemaCursor): Json {
  const opened = (value: Json): Json => {
    if (isObject(value) && !isMatcher(value)) return mapValues(value, opened)
    return ['', 0, []].some((blank) => jsonEqual(value, blank)) ? { $any: true } : exactly(value)
  }
  return opened(starterArguments(parameters))
}
