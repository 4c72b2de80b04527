import { alternativesOf, type Case, type Expectation } from '../format/case'
import { sum } from '../numbers'
import type { OfferedTool } from '../runs/applied-variant'
import { callsOf, type ToolCall, type Transcript } from '../runs/transcript'
import { clip, quote } from '../text'
import { diffOutcome, listArguments } from './call-diff'
import { bodyFindings, callFindings, choiceFindings, outcomeFindings, reasonFor, skippedSteps } from './call-findings'
import { CAUSE_ORDER } from '../runs/causes'
import { diffWhole, isSame, type Circumstances } from '../matchers/match'
import { describeExpected } from '../matchers/matcher-syntax'
import { allowedHeldCall, describeHeldCall, lacksHeldResult } from './held-calls'
import { pairCalls } from './pairing'
import { ignoredToolChoice, replyFindings } from './reply-findings'
import { unjudged, type CallDiff, type Finding, type Verdict } from './verdict'

type Evidence = Pick<Verdict, 'findings' | 'calls' | 'answer'>

const NO_EXPECTATION =
  'The case expects nothing, so there was nothing to judge. Give it an `expect`, or use “Accept actual” in the app.'

export const NOTHING_FOR_FIRST_TURN = 'A first-turn run judges calls only, and this case lists none.'

export function judgesCalls({ calls, never }: Expectation): boolean {
  return calls !== undefined || !!never?.length
}

/** Judges a conversation that has no follow-up, or one round as if it were such a conversation. */
export function judgeRound(
  testCase: Case,
  transcript: Transcript,
  tools: OfferedTool[],
  firstTurn: boolean,
  circumstances: Circumstances,
): Verdict {
  const { ending, reason } = transcript
  let best: { verdict: Verdict; differences: number } | undefined
  for (const [alternative, whole] of alternativesOf(testCase).entries()) {
    if (firstTurn && !judgesCalls(whole)) continue
    const expectation = firstTurn ? firstStepOf(whole) : whole
    const evidence = testCase.call
      ? compareLoneCall(expectation, transcript, circumstances)
      : compareConversation(expectation, transcript, tools, circumstances)
    const verdict =
      ending === 'endpoint-error'
        ? conclude(faultsSoFar(evidence, expectation, transcript, tools), alternative)
        : allowForHeldCall(conclude(evidence, alternative), testCase, transcript, tools)
    if (verdict.status !== 'fail' && ending === 'endpoint-error') return unjudged('error', reason)
    if (verdict.status === 'pass')
      return expectsNothing(testCase) ? skipped(verdict, 'no-expectation', NO_EXPECTATION) : verdict
    const differences = verdict.status === 'fail' ? countDifferences(verdict) : -1
    if (!best || differences < best.differences) best = { verdict, differences }
  }
  if (!best) return unjudged('skipped', NOTHING_FOR_FIRST_TURN)
  const excuse = ignoredToolChoice(best.verdict, transcript)
  return excuse ? unjudged('error', excuse) : best.verdict
}

function expectsNothing(testCase: Case): boolean {
  return alternativesOf(testCase).every(
    ({ calls, answer, result, error, extraCalls, never }) =>
      extraCalls !== false && !never?.length && [calls, answer, result, error].every((part) => part === undefined),
  )
}

function skipped(verdict: Verdict, skippedFor: Verdict['skippedFor'], message: string): Verdict {
  return { ...verdict, status: 'skipped', cause: null, causes: [], findings: [], skippedFor, message }
}

/** Of a conversation that the endpoint cut short, the faults that no later turn could have made good. */
function faultsSoFar(
  { findings, calls }: Evidence,
  expectation: Expectation,
  transcript: Transcript,
  tools: OfferedTool[],
): Evidence {
  const made = calls.filter((diff) => diff.actual)
  // Where extra calls are allowed, the model could still have sent a right call after a wrong one.
  if (allowsExtraCalls(expectation)) {
    const forbidden = made.filter((diff) => diff.isForbidden)
    return {
      findings: [...replyFindings(transcript, tools), ...choiceFindings(forbidden, transcript, tools)],
      calls: made,
    }
  }
  const passedOver = new Set(made.flatMap((diff) => skippedSteps(diff, calls)))
  const open = ['no-call', 'wrong-answer', ...(passedOver.size === 0 ? ['missing-call'] : [])]
  return { findings: findings.filter(({ cause }) => !open.includes(cause)), calls: [...made, ...passedOver] }
}

/** Skips a trial that lacks nothing but the result of a call that the case allows, and that was held. */
function allowForHeldCall(verdict: Verdict, testCase: Case, transcript: Transcript, tools: OfferedTool[]): Verdict {
  const held = allowedHeldCall(verdict.calls)
  if (!held || (verdict.status === 'pass' && !held.expected)) return verdict
  const isExcused = lacksHeldResult(held.actual!.turn, testCase, transcript, tools)
  const calls = verdict.calls.map((diff) => (isExcused(diff) ? { ...diff, isTolerated: true } : diff))
  const isRetrying = callsOf(transcript).at(-1)?.tool === held.actual!.tool
  const findings = findingsOf(calls, transcript, tools).filter(({ cause }) => cause !== 'loop' || !isRetrying)
  return findings.length > 0
    ? conclude({ ...verdict, findings }, verdict.alternative)
    : skipped(verdict, 'held-call', describeHeldCall(held))
}

export function allowsExtraCalls({ calls, extraCalls, never }: Expectation): boolean {
  return extraCalls ?? (calls === undefined || (never !== undefined && calls.length > 0))
}

function findingsOf(calls: CallDiff[], transcript: Transcript, tools: OfferedTool[]): Finding[] {
  const faults = [
    ...replyFindings(transcript, tools),
    ...choiceFindings(calls, transcript, tools),
    ...calls.flatMap((diff) => callFindings(diff, transcript.ending === 'max-steps')),
  ]
  return [...faults, ...bodyFindings(calls, faults)]
}

function firstStepOf({ calls, extraCalls, never }: Expectation): Expectation {
  if (!calls) return { extraCalls, never }
  const lowest = Math.min(...calls.map((call) => call.step ?? 0))
  const first = calls.filter((call) => (call.step ?? 0) === lowest)
  return { extraCalls, never, calls: first.map(({ result: _result, error: _error, ...call }) => call) }
}

function compareConversation(
  expectation: Expectation,
  transcript: Transcript,
  tools: OfferedTool[],
  circumstances: Circumstances,
): Evidence {
  const isForbidden = (call?: ToolCall): boolean => !!call && !!expectation.never?.includes(call.tool ?? call.name)
  const calls = pairCalls(
    expectation.calls ?? [],
    callsOf(transcript),
    (call) => allowsExtraCalls(expectation) && !isForbidden(call),
    (id) => tools.find((offered) => offered.id === id)?.tool.parameters,
    circumstances,
  ).map((diff) => (isForbidden(diff.actual) ? { ...diff, isForbidden: true } : diff))
  const findings = findingsOf(calls, transcript, tools)
  if (expectation.answer === undefined) return { findings, calls }

  const actual = transcript.answer ?? undefined
  const answer = diffWhole(expectation.answer, actual, circumstances)
  if (findings.length === 0 && !isSame(answer)) {
    const tool = callsOf(transcript).at(-1)?.tool
    findings.push({
      cause: 'wrong-answer',
      turn: transcript.turns.length,
      message: `The calls were right, but the answer is ${quote(actual, 120)}. Expected: ${clip(describeExpected(answer.expected!), 120)}.${reasonFor(answer)}`,
      advice: `Say in the system prompt how to answer${tool ? `, and how to read the result of \`${tool}\`` : ''}.`,
      fix: { kind: 'system' },
    })
  }
  return { findings, calls, answer }
}

/** Here a refusal by the schema counts as the tool's error, so that a case can show that it refuses. */
function compareLoneCall(
  { result, error }: Expectation,
  transcript: Transcript,
  circumstances: Circumstances,
): Evidence {
  const [actual] = callsOf(transcript)
  if (!actual?.tool) return { findings: [], calls: [] }
  const outcome = diffOutcome({ result, error }, actual, circumstances)
  const diff: CallDiff = {
    state: outcome?.state ?? 'same',
    expected: { tool: actual.tool, result, error },
    actual,
    args: listArguments(actual.args, 'actual', 'same'),
    outcome,
  }
  const isRefused = diff.state !== 'same' && actual.issues?.length
  const findings = isRefused ? callFindings(diff, false) : outcomeFindings(outcome, actual, actual.tool)
  return { findings, calls: [diff] }
}

function countDifferences({ calls, answer }: Evidence): number {
  const inCall = ({ state, isTolerated, args, outcome, expected, actual }: CallDiff): number => {
    if (isTolerated || state === 'same') return 0
    if (!expected || !actual) return 1
    const keys = [...args, ...(outcome ? [outcome] : [])].filter((row) => !isSame(row)).length
    return Math.max(1, keys + Number(state === 'out-of-order'))
  }
  return sum(calls.map(inCall)) + Number(answer !== undefined && !isSame(answer))
}

function conclude(evidence: Evidence, alternative: number): Verdict {
  const rank = (finding: Finding): number => finding.turn * CAUSE_ORDER.length + CAUSE_ORDER.indexOf(finding.cause)
  const findings = evidence.findings.toSorted((left, right) => rank(left) - rank(right))
  const [first] = findings
  return {
    ...evidence,
    status: first ? 'fail' : 'pass',
    cause: first?.cause ?? null,
    causes: [...new Set(findings.map((finding) => finding.cause))],
    message: first?.message ?? '',
    findings,
    alternative,
  }
}
