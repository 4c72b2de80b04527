import { isInteger, isNumeric, jsonEqual, mapStrings, type Json } from '../json'
import { toJson } from '../json-text'
import { memoize } from '../maps'
import { compilePattern } from '../schema/patterns'
import { escapeRegExp } from '../text'
import { bestAssignment } from './assignment'
import { isSameInstant, parseInstant } from './instant'
import { defineMatcher } from './matcher'

type Numeric = number | bigint

export const DEFAULT_MARGIN = 1e-9
const NUMBERS = ['number', 'integer']

const patternOf = memoize(({ $regex, $flags }: { $regex: string; $flags?: string }) => compilePattern($regex, $flags))

/** Every matcher, in the order that the window offers them. A row is all that the engine and the window need. */
export const MATCHERS = {
  $text: defineMatcher({
    label: 'is, in any case',
    operands: { $text: { type: 'text' } },
    types: ['string'],
    holds: ({ $text }, { text }) => text !== undefined && foldText(text) === foldText($text),
    describe: ({ $text }, words) => `${words($text)} in any case`,
    start: ({ text }) => ({ $text: text }),
  }),
  $loose: defineMatcher({
    label: 'is roughly',
    operands: { $loose: { type: 'text' } },
    types: ['string'],
    holds: ({ $loose }, { text }) => text !== undefined && foldLoosely(text) === foldLoosely($loose),
    describe: ({ $loose }, words) => `roughly ${words($loose)}`,
    start: ({ text }) => ({ $loose: text }),
  }),
  $contains: defineMatcher({
    label: 'contains',
    operands: { $contains: { type: 'part' } },
    types: ['string', 'array'],
    holds: ({ $contains }, { text, items }) =>
      !!items?.some((item) => item.meets($contains)) ||
      ((typeof $contains === 'string' || (isNumeric($contains) && !items)) &&
        !!text?.includes(String($contains).normalize())),
    describe: ({ $contains }, words) => `containing ${words($contains)}`,
    start: ({ text }) => ({ $contains: text }),
  }),
  $regex: defineMatcher({
    label: 'matches',
    operands: { $regex: { type: 'pattern' }, $flags: { type: 'flags', name: 'flags', isOptional: true } },
    types: ['string'],
    holds: (written, { text }) => text !== undefined && text.search(patternOf(written)) >= 0,
    describe: ({ $regex, $flags = '' }) => `matching /${$regex}/${$flags}`,
    start: ({ text }) => ({ $regex: escapeRegExp(text) }),
  }),
  $near: defineMatcher({
    label: 'is near',
    operands: {
      $near: { type: 'number', name: 'value' },
      $within: { type: 'number', name: 'margin', lead: '±', isOptional: true },
    },
    types: NUMBERS,
    holds: ({ $near, $within = DEFAULT_MARGIN }, { value }) =>
      isNumeric(value) && isAtMost(value, $near, $within) && isAtMost($near, value, $within),
    describe: ({ $near, $within }) => ($within === undefined ? `about ${$near}` : `${$near} ± ${$within}`),
    start: ({ number }) => ({ $near: number, $within: 0.01 }),
  }),
  range: defineMatcher({
    label: 'is in the range',
    operands: {
      $min: { type: 'number', name: 'least', isOptional: true },
      $max: { type: 'number', name: 'most', lead: 'to', isOptional: true },
    },
    types: NUMBERS,
    holds: ({ $min, $max }, { value }) =>
      isNumeric(value) && isAtMost($min ?? value, value) && isAtMost(value, $max ?? value),
    describe: ({ $min, $max }) =>
      [$min !== undefined && `at least ${$min}`, $max !== undefined && `at most ${$max}`].filter(Boolean).join(' and '),
    start: ({ number }) => ({ $min: number }),
  }),
  $instant: defineMatcher({
    label: 'is the moment',
    operands: { $instant: { type: 'instant' } },
    types: ['string', ...NUMBERS],
    holds: ({ $instant }, { value }) => isSameInstant($instant, value),
    describe: ({ $instant }) => `the moment ${$instant}`,
    start: ({ text }) => ({ $instant: parseInstant(text) ? text : '{{now+1d:date}}T09:00Z' }),
  }),
  $rubric: defineMatcher({
    label: 'means',
    operands: { $rubric: { type: 'text' } },
    types: ['string'],
    holds: ({ $rubric }, { isRuledToMeet }) => isRuledToMeet({ matcher: '$rubric', operand: $rubric }),
    describe: ({ $rubric }, words) => `a text that means ${words($rubric)}`,
    start: ({ text }) => ({ $rubric: text }),
  }),
  $check: defineMatcher({
    label: 'passes the check',
    operands: { $check: { type: 'code' } },
    holds: ({ $check }, { isRuledToMeet }) => isRuledToMeet({ matcher: '$check', operand: $check }),
    describe: ({ $check }) => `a value that passes ${$check}`,
    start: () => ({ $check: './checks.ts#check' }),
  }),
  $oneOf: defineMatcher({
    label: 'is one of',
    operands: { $oneOf: { type: 'expectations' } },
    holds: ({ $oneOf }, { meets }) => $oneOf.some(meets),
    describe: ({ $oneOf }, words) => $oneOf.map(words).join(' or '),
    start: ({ previous, value }) => ({ $oneOf: [previous ?? value] }),
  }),
  $allOf: defineMatcher({
    label: 'meets all of',
    operands: { $allOf: { type: 'expectations' } },
    holds: ({ $allOf }, { meets }) => $allOf.every(meets),
    describe: ({ $allOf }, words) => $allOf.map(words).join(' and '),
    start: ({ previous, value }) => ({ $allOf: [previous ?? value] }),
  }),
  $not: defineMatcher({
    label: 'is not',
    operands: { $not: { type: 'expectation' } },
    holds: ({ $not }, { value, meets }) => value !== undefined && !meets($not),
    describe: ({ $not }, words) => `not ${words($not)}`,
    start: ({ value }) => ({ $not: value }),
  }),
  $unordered: defineMatcher({
    label: 'has, in any order',
    operands: { $unordered: { type: 'items' } },
    types: ['array'],
    holds: ({ $unordered }, { items }) =>
      items?.length === $unordered.length &&
      !bestAssignment($unordered.map((wanted) => items.map((item) => Number(item.meets(wanted))))).includes(undefined),
    describe: ({ $unordered }, words) => `${words($unordered)} in any order`,
    start: ({ items }) => ({ $unordered: items }),
  }),
  $any: defineMatcher({
    label: 'is anything',
    operands: { $any: { type: 'true' } },
    holds: (_, { isSent }) => isSent,
    describe: () => 'anything',
    start: () => ({ $any: true as const }),
  }),
  $absent: defineMatcher({
    label: 'is left out',
    operands: { $absent: { type: 'true' } },
    holds: (_, { isSent }) => !isSent,
    describe: () => 'left out',
    start: () => ({ $absent: true as const }),
  }),
  $optional: defineMatcher({
    label: 'is left out, or',
    operands: { $optional: { type: 'expectation' } },
    holds: ({ $optional }, { isSent, meets }) => !isSent || meets($optional),
    describe: ({ $optional }, words) => `${words($optional)} or left out`,
    start: ({ value }) => ({ $optional: value }),
  }),
  $literal: defineMatcher({
    label: 'is literally',
    operands: { $literal: { type: 'data' } },
    holds: ({ $literal }, { value }) => isSameValue($literal, value),
    describe: ({ $literal }) => toJson($literal),
    start: ({ value }) => ({ $literal: value }),
  }),
}

export type MatcherName = keyof typeof MATCHERS

/** Equal in type too. An accent is the same whether it is part of its letter or follows it. */
export function isSameValue(expected: Json, actual: Json | undefined): boolean {
  const composed = (value: Json | undefined): Json | undefined => mapStrings(value, (text) => text.normalize())
  return jsonEqual(expected, actual) || jsonEqual(composed(expected), composed(actual))
}

/** Whole numbers compare exactly. Fractions allow for the rounding of a few operations on numbers of their size. */
function isAtMost(low: Numeric, high: Numeric, margin: Numeric = 0): boolean {
  if (isInteger(low) && isInteger(high)) return BigInt(low) - BigInt(high) <= margin
  const [left, right] = [Number(low), Number(high)]
  return left <= right + Number(margin) + 2 * Number.EPSILON * Math.max(Math.abs(left), Math.abs(right))
}

/** The matchers that hold where two texts are equal once folded. */
export const FOLDS = { $text: foldText, $loose: foldLoosely }

/** Only width is folded: all of NFKC would also make `x²` equal `x2`. */
function foldText(text: string): string {
  const narrow = text.replace(/[\uff00-\uffef]+/g, (wide) => wide.normalize('NFKC')).normalize()
  return narrow.toUpperCase().toLowerCase().trim().replace(/\s+/g, ' ')
}

/** The string equality of the Berkeley Function Calling Leaderboard. */
function foldLoosely(text: string): string {
  return text
    .normalize()
    .replace(/[ ,./\-_*^]/g, '')
    .replaceAll("'", '"')
    .toLowerCase()
}
