import { alternativesOf, type Case, type Expectation } from '../format/case'
import { sum } from '../numbers'
import type { OfferedTool } from '../runs/applied-variant'
import { callsOf, type Transcript } from '../runs/transcript'
import { clip, quote } from '../text'
import { diffOutcome, listArguments } from './call-diff'
import { callFindings, choiceFindings, outcomeFindings } from './call-findings'
import { CAUSE_ORDER } from '../runs/causes'
import { isSame, matches, type KeyDiff } from '../matchers/match'
import { describeExpected } from '../matchers/matcher-syntax'
import { pairCalls } from './pairing'
import { replyFindings } from './reply-findings'
import type { CallDiff, Finding, Verdict } from './verdict'

type Evidence = Pick<Verdict, 'findings' | 'calls' | 'answer'>

export const NOTHING_FOR_FIRST_TURN = 'A first-turn run judges calls only, and this case lists none.'

export function isJudgedOnFirstTurn(testCase: Case): boolean {
  return alternativesOf(testCase).some((expectation) => expectation.calls)
}

/** A pure function, so that an edited expectation can judge an old transcript again without a model call. */
export function judge(testCase: Case, transcript: Transcript, tools: OfferedTool[], firstTurn: boolean): Verdict {
  if (transcript.ending === 'skipped') return unjudged('skipped', transcript.reason)
  if (transcript.ending === 'endpoint-error') return unjudged('error', transcript.reason)
  let best: { verdict: Verdict; differences: number } | undefined
  for (const [alternative, expectation] of alternativesOf(testCase).entries()) {
    if (firstTurn && !expectation.calls) continue
    const evidence = testCase.call
      ? compareLoneCall(expectation, transcript)
      : compareConversation(firstTurn ? firstStepOf(expectation) : expectation, transcript, tools)
    const verdict = conclude(evidence, alternative)
    if (verdict.status === 'pass') return verdict
    const differences = countDifferences(evidence)
    if (!best || differences < best.differences) best = { verdict, differences }
  }
  return best?.verdict ?? unjudged('skipped', NOTHING_FOR_FIRST_TURN)
}

export function unjudged(status: 'skipped' | 'error', message = ''): Verdict {
  return { status, cause: null, causes: [], message, findings: [], calls: [], alternative: 0 }
}

function firstStepOf({ calls = [], extraCalls }: Expectation): Expectation {
  const lowest = Math.min(...calls.map((call) => call.step ?? 0))
  const first = calls.filter((call) => (call.step ?? 0) === lowest)
  return { extraCalls, calls: first.map(({ result: _result, error: _error, ...call }) => call) }
}

function compareConversation(expectation: Expectation, transcript: Transcript, tools: OfferedTool[]): Evidence {
  const calls = pairCalls(
    expectation.calls ?? [],
    callsOf(transcript),
    expectation.extraCalls ?? expectation.calls === undefined,
    (id) => tools.find((offered) => offered.id === id)?.tool.parameters,
  )
  const findings = [
    ...replyFindings(transcript, tools),
    ...choiceFindings(calls, transcript, tools),
    ...calls.flatMap((diff) => callFindings(diff, transcript.ending === 'max-steps')),
  ]
  if (expectation.answer === undefined) return { findings, calls }

  const actual = transcript.answer ?? undefined
  const state = matches(expectation.answer, actual) ? 'same' : actual === undefined ? 'missing' : 'changed'
  const answer: KeyDiff = { path: [], state, expected: expectation.answer, actual }
  if (findings.length === 0 && !isSame(answer)) {
    const tool = callsOf(transcript).at(-1)?.tool
    findings.push({
      cause: 'wrong-answer',
      turn: transcript.turns.length,
      message: `The calls were right, but the answer is ${quote(actual, 120)}. Expected: ${clip(describeExpected(expectation.answer), 120)}.`,
      advice: tool
        ? 'Make the tool’s result easier to read: name its fields and units.'
        : 'Say in the system prompt how to answer.',
      fix: tool ? { kind: 'body', tool } : { kind: 'system' },
    })
  }
  return { findings, calls, answer }
}

/** Here a refusal by the schema counts as the tool's error, so that a case can show that it refuses. */
function compareLoneCall({ result, error }: Expectation, transcript: Transcript): Evidence {
  const [actual] = callsOf(transcript)
  if (!actual?.tool) return { findings: [], calls: [] }
  const outcome = diffOutcome({ result, error }, actual)
  const diff: CallDiff = {
    state: outcome?.state ?? 'same',
    expected: { tool: actual.tool, result, error },
    actual,
    args: listArguments(actual.args, 'actual', 'same'),
    outcome,
  }
  const isRefused = diff.state !== 'same' && actual.issues?.length
  const findings = isRefused
    ? callFindings({ ...diff, outcome: undefined }, false)
    : outcomeFindings(outcome, actual, actual.tool)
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
