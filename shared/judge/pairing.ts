import type { ExpectedCall } from '../format/case'
import type { JsonObject } from '../json'
import { toJson } from '../json-text'
import { sum } from '../numbers'
import type { ToolCall } from '../runs/transcript'
import { bestAssignment } from '../matchers/assignment'
import { diffCall, extraCall, isValid, missingCall } from './call-diff'
import { isSame, type Circumstances } from '../matchers/match'
import { countMisses, Glance } from '../matchers/glance'
import { atTime } from '../matchers/now'
import { cursorAt } from '../schema/navigate'
import type { CallDiff } from './verdict'

// What each fault costs a pairing. The gaps make a worse kind outweigh any likely number of milder ones.
const UNPAIRED = 10_000
const WRONG_ARGUMENTS = 100
const HELD = 2
const WRONG_OUTCOME = 1
/** Below one fault lies the tie-break: pair what can be paired, and with the earliest call. */
const FAULT = 1e6
const TIE_BREAK = 1e3

/** Every expected call is weighed against every call that was made. Past this many pairs, sure misses are not diffed. */
const MOST_DIFFED = 2500

/** An expected call, and what pairing it with each call that was made would gain. */
interface Row {
  call: ExpectedCall
  gains: number[]
}

interface Pair {
  call: ExpectedCall
  made: ToolCall
  gain: number
}

/** Pairs expected calls with those made so that the fewest faults remain, and lists them in the order of the turns. */
export function pairCalls(
  expected: ExpectedCall[],
  actual: ToolCall[],
  allowsExtra: (call: ToolCall) => boolean,
  schemaOf: (tool: string) => JsonObject | undefined,
  circumstances: Circumstances,
): CallDiff[] {
  // Ties must fall the same way however either side is listed.
  const columns = sortedBy(
    actual,
    (call) => [call.turn, call.name, call.args],
    (call) => [call.result, call.error, call.malformed],
  )
  const diff = (call: ExpectedCall, made: ToolCall): CallDiff =>
    diffCall(call, made, schemaOf(call.tool), circumstances)
  const isWide = expected.length * actual.length > MOST_DIFFED
  const glances = isWide ? columns.map(({ tool, args }) => new Glance(args, cursorAt(schemaOf(tool ?? '') ?? {}))) : []
  const rows = sortedBy(expected, (call) => call).map((call): Row => {
    const due = isWide ? atTime(call.args ?? {}, circumstances.now) : undefined
    const gainOf = (made: ToolCall, column: number): number => {
      const missed = due === undefined ? 0 : countMisses(due, glances[column]!)
      const faults = missed > 0 ? costOfKeys(missed) : faultsOf(diff(call, made))
      const ifUnpaired = (call.optional ? 0 : UNPAIRED) + (allowsExtra(made) ? 0 : UNPAIRED)
      return (ifUnpaired - faults) * FAULT + Math.max(1, TIE_BREAK - made.turn)
    }
    return { call, gains: columns.map((made, column) => (made.tool === call.tool ? gainOf(made, column) : 0)) }
  })
  const free = assign(rows, columns)
  const inOrder = free.some((pair) => isEarly(pair, free)) ? assignInOrder(rows, columns) : free
  const pairs = faultsAvoided(inOrder) >= faultsAvoided(free) ? inOrder : free

  const diffs = new Map(
    pairs.map((pair): [ToolCall, CallDiff] => [
      pair.made,
      { ...diff(pair.call, pair.made), ...(isEarly(pair, pairs) && { state: 'out-of-order' }) },
    ]),
  )
  const met = pairs.map((pair) => pair.call)
  const unmet = expected.filter((call) => !met.includes(call) || !met.splice(met.indexOf(call), 1))
  return [
    ...actual.map((call) => diffs.get(call) ?? extraCall(call, allowsExtra(call))),
    ...unmet.map((call) => missingCall(call, circumstances)),
  ]
}

/** `rest` is written out only for items of the same `content`, since a result may be large. */
function sortedBy<T>(items: T[], content: (item: T) => unknown, rest: (item: T) => unknown = () => null): T[] {
  if (items.length < 2) return items
  const order = (left: string, right: string): number => Number(left > right) - Number(left < right)
  return items
    .map((item) => ({ item, key: toJson(content(item)) }))
    .sort((left, right) => order(left.key, right.key) || order(toJson(rest(left.item)), toJson(rest(right.item))))
    .map(({ item }) => item)
}

function costOfKeys(wrongKeys: number): number {
  return wrongKeys > 0 ? WRONG_ARGUMENTS + 3 * Math.min(20, wrongKeys) : 0
}

function faultsOf(diff: CallDiff): number {
  const actual = diff.actual!
  const wrongKeys = diff.args.filter((row) => !isSame(row)).length + Number(!isValid(actual))
  // A loop's last call never runs. It must not pass for the right one and hide the tool's fault that began the loop.
  const isOutcomeWrong = diff.outcome ? !isSame(diff.outcome) : isValid(actual) && actual.turn > 1
  return costOfKeys(wrongKeys) + (actual.write === 'held' ? HELD : isOutcomeWrong ? WRONG_OUTCOME : 0)
}

function assign(rows: Row[], columns: ToolCall[]): Pair[] {
  return bestAssignment(rows.map(({ gains }) => gains)).flatMap((column, index) => {
    const { call, gains } = rows[index]!
    return column === undefined ? [] : [{ call, made: columns[column]!, gain: gains[column]! }]
  })
}

/** The best pairing that keeps the steps: each step gets a stretch of turns of its own, found step by step. */
function assignInOrder(rows: Row[], columns: ToolCall[]): Pair[] {
  const ascending = (values: number[]): number[] => [...new Set(values)].sort((left, right) => left - right)
  const turns = ascending([0, ...columns.map((made) => made.turn)])
  let bestUpTo: Pair[][] = turns.map(() => [])
  for (const step of ascending(rows.map(({ call }) => stepOf(call)))) {
    const within = (first: number, last: number): Row[] =>
      rows
        .filter(({ call }) => stepOf(call) === step)
        .map(({ call, gains }) => ({
          call,
          gains: columns.map(({ turn }, column) => (turn > first && turn <= last ? gains[column]! : 0)),
        }))
    const earlier = bestUpTo
    bestUpTo = turns.map((last, end) =>
      turns
        .slice(0, end + 1)
        .map((first, start) => [...earlier[start]!, ...assign(within(first, last), columns)])
        .reduce((best, pairs) => (totalGain(pairs) > totalGain(best) ? pairs : best)),
    )
  }
  return bestUpTo.at(-1)!
}

function stepOf({ step = 0 }: ExpectedCall): number {
  return step
}

function isEarly({ call, made }: Pair, pairs: Pair[]): boolean {
  return pairs.some((other) => stepOf(other.call) < stepOf(call) && other.made.turn >= made.turn)
}

function totalGain(pairs: Pair[]): number {
  return sum(pairs.map((pair) => pair.gain))
}

function faultsAvoided(pairs: Pair[]): number {
  return sum(pairs.map((pair) => Math.floor(pair.gain / FAULT)))
}
