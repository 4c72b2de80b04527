import type { Mistake } from '../errors'
import { asText, isObject, own, type Json, type JsonObject, type Path } from '../json'
import { toJson } from '../json-text'
import { patternProblem } from '../schema/problems'
import { suggest } from '../text'

type Operand = 'text' | 'number' | 'true' | 'matcher' | 'matchers' | 'data'

const OPERANDS: Record<string, Operand> = {
  $oneOf: 'matchers',
  $allOf: 'matchers',
  $not: 'matcher',
  $text: 'text',
  $loose: 'text',
  $contains: 'matcher',
  $regex: 'text',
  $flags: 'text',
  $near: 'number',
  $within: 'number',
  $min: 'number',
  $max: 'number',
  $unordered: 'matchers',
  $any: 'true',
  $absent: 'true',
  $optional: 'matcher',
  $literal: 'data',
}
const MODIFIES: Record<string, string> = { $flags: '$regex', $within: '$near' }

export function isMatcher(value: Json | undefined): boolean {
  return isObject(value) && Object.keys(value).some((key) => key.startsWith('$'))
}

/** The expectation that only this value meets. */
export function exactly(value: Json): Json {
  const holdsDollarKey = (item: Json): boolean =>
    typeof item === 'object' &&
    item !== null &&
    (isMatcher(item) || Object.values<Json>(item as JsonObject).some(holdsDollarKey))
  return holdsDollarKey(value) ? { $literal: value } : value
}

export function matcherProblems(value: Json, path: Path = []): Mistake[] {
  if (Array.isArray(value)) return value.flatMap((item, index) => matcherProblems(item, [...path, index]))
  if (!isObject(value)) return []
  const check = isMatcher(value) ? operandProblems : undefined
  return Object.entries<Json>(value).flatMap(([key, item]) =>
    check ? check(value, key, [...path, key]) : matcherProblems(item, [...path, key]),
  )
}

function operandProblems(matcher: JsonObject, key: string, path: Path): Mistake[] {
  const fail = (message: string): Mistake[] => [{ path, message }]
  const operand = matcher[key]!
  const modified = own(MODIFIES, key)
  if (modified && matcher[modified] === undefined) return fail(`needs \`${modified}\` beside it`)
  switch (own(OPERANDS, key)) {
    case undefined:
      return key.startsWith('$')
        ? fail(`is not a matcher.${suggest(key, Object.keys(OPERANDS))} For data with \`$\` keys, use \`$literal\``)
        : fail('stands beside a matcher. Join the two with `$allOf`, or use `$literal` for data with `$` keys')
    case 'text': {
      if (typeof operand !== 'string') return fail('must be text: put it in quotes')
      const problem = key === '$regex' && patternProblem(operand, asText(matcher.$flags ?? ''))
      return problem ? fail(`is broken. ${problem}`) : []
    }
    case 'number':
      return typeof operand === 'number' ? [] : fail('must be a number')
    case 'true':
      return operand === true ? [] : fail('must be `true`')
    case 'matchers':
      return Array.isArray(operand) ? matcherProblems(operand, path) : fail('must be a list')
    case 'matcher':
      return matcherProblems(operand, path)
    case 'data':
      return []
  }
}

/** An expectation in words, for diffs and sentences. */
export function describeExpected(expected: Json): string {
  if (Array.isArray(expected)) return `[${expected.map(describeExpected).join(', ')}]`
  if (!isObject(expected)) return toJson(expected)
  const entries = Object.entries(expected)
  if (!isMatcher(expected)) {
    return `{${entries.map(([key, item]) => `${key}: ${describeExpected(item)}`).join(', ')}}`
  }
  const parts = entries.filter(([key]) => !own(MODIFIES, key))
  return parts.map(([key, operand]) => describeOperator(key, operand, expected)).join(' and ')
}

function describeOperator(key: string, operand: Json, matcher: JsonObject): string {
  const items = [operand].flat().map(describeExpected)
  const value = describeExpected(operand)
  const phrases: Record<string, string> = {
    $oneOf: items.join(' or '),
    $allOf: items.join(' and '),
    $not: `not ${value}`,
    $text: `${value} in any case`,
    $loose: `roughly ${value}`,
    $contains: `containing ${value}`,
    $regex: `matching /${String(matcher.$regex)}/${String(matcher.$flags ?? '')}`,
    $near: matcher.$within === undefined ? `about ${value}` : `${value} ± ${String(matcher.$within)}`,
    $min: `at least ${value}`,
    $max: `at most ${value}`,
    $unordered: `${value} in any order`,
    $any: 'anything',
    $absent: 'left out',
    $optional: `${value} or left out`,
  }
  return own(phrases, key) ?? toJson(operand)
}
