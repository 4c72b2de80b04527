import { formatPath } from '../json'
import { toJson } from '../json-text'
import type { KeyDiff } from '../matchers/match'
import { describeExpected } from '../matchers/matcher-syntax'
import type { CallDiff, Verdict } from './verdict'

export const STATE_MARKS: Record<CallDiff['state'], string> = {
  same: '=',
  changed: '~',
  missing: '-',
  extra: '+',
  'out-of-order': '↕',
}

/** One line of a diff, which the window and the terminal each draw in their own way. A side that is absent is undefined. */
export interface DiffLine {
  kind: 'call' | 'key' | 'outcome' | 'answer'
  state: CallDiff['state']
  /** A difference that the case allows. */
  isTolerated: boolean
  label: string
  expected?: string
  actual?: string
  note?: string
}

export function diffLines({ calls, answer }: Pick<Verdict, 'calls' | 'answer'>): DiffLine[] {
  const lines = calls.flatMap(linesOfCall)
  return answer ? [...lines, keyLine('answer', 'answer', answer, false)] : lines
}

function linesOfCall({ state, expected, actual, args, outcome, isTolerated = false }: CallDiff): DiffLine[] {
  const notes = [
    state === 'out-of-order' && `step ${expected?.step}, too early`,
    isTolerated && (actual ? 'allowed' : 'optional'),
    actual?.write === 'held' && 'held',
    actual && `turn ${actual.turn}`,
  ]
  // Where a variant renames the tool, both sides show the name that the model saw.
  const head: DiffLine = {
    kind: 'call',
    state,
    isTolerated,
    label: '',
    expected: expected && (actual?.name ?? expected.tool),
    actual: actual?.name,
    note: notes.filter(Boolean).join(', '),
  }
  const lines = [head, ...args.map((row) => keyLine('key', formatPath(row.path) || 'arguments', row, isTolerated))]
  if (actual?.malformed !== undefined)
    lines.push({
      kind: 'key',
      state: 'changed',
      isTolerated,
      label: 'arguments',
      actual: actual.malformed,
      note: 'not a JSON object',
    })
  if (!outcome?.expectedKind)
    return outcome ? [...lines, keyLine('outcome', outcome.kind, outcome, isTolerated)] : lines
  return [
    ...lines,
    keyLine('outcome', outcome.expectedKind, { ...outcome, state: 'missing', actual: undefined }, isTolerated),
    keyLine('outcome', outcome.kind, { ...outcome, expected: undefined }, isTolerated),
  ]
}

function keyLine(
  kind: DiffLine['kind'],
  label: string,
  { state, expected, actual, isDefault }: KeyDiff,
  isTolerated: boolean,
): DiffLine {
  const isRequiredBySchema = state === 'missing' && expected === undefined
  return {
    kind,
    state,
    isTolerated,
    label,
    expected: expected === undefined ? (isRequiredBySchema ? 'required' : undefined) : describeExpected(expected),
    actual: actual === undefined ? undefined : toJson(actual),
    note: isDefault ? 'default' : undefined,
  }
}
