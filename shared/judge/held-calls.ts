import { messagesOf, textOf, type Case } from '../format/case'
import { isNumeric, isObject, type Json } from '../json'
import { toJson } from '../json-text'
import { isSame } from '../matchers/match'
import type { OfferedTool } from '../runs/applied-variant'
import { callsOf, type Transcript } from '../runs/transcript'
import { isValid } from './call-diff'
import type { CallDiff } from './verdict'

/** The first call that was held although the case allows it. The model had to go on without its result. */
export function allowedHeldCall(diffs: CallDiff[]): CallDiff | undefined {
  return diffs.find(({ actual, isTolerated, state }) => actual?.write === 'held' && (isTolerated || state === 'same'))
}

export function describeHeldCall({ actual, expected }: CallDiff): string {
  const held = `The call of \`${actual!.name}\` may write, and was held.`
  return expected
    ? `${held} The case expects it now: run it again to let it through.`
    : `${held} The case cannot pass without its result. To let it run, list it under \`expect.calls\`, or set \`effects: read\` if the tool only reads. Or give the tool \`fixtures\` in this case.`
}

/**
 * Makes the test for a difference that the result of a call held in `turn` could have prevented: a later outcome, or an
 * argument that the model had nowhere else to read.
 */
export function lacksHeldResult(
  turn: number,
  testCase: Case,
  transcript: Transcript,
  tools: OfferedTool[],
): (diff: CallDiff) => boolean {
  const seen = toJson([
    messagesOf(testCase).map(textOf),
    tools.map(({ definition }) => definition),
    callsOf(transcript).map(({ result }) => result),
  ]).toLowerCase()
  const isUnseen = (value: Json | undefined): boolean =>
    Array.isArray(value) || isObject(value)
      ? Object.values(value).some(isUnseen)
      : (typeof value === 'string' || isNumeric(value)) && !seen.includes(String(value).toLowerCase())
  return ({ state, expected, actual, args }) =>
    actual
      ? state === 'changed' &&
        actual.turn > turn &&
        isValid(actual) &&
        args.every((row) => isSame(row) || isUnseen(row.expected))
      : isUnseen(expected?.args)
}
