import { expect } from 'vitest'
import { diffLines } from '#shared/judge/diff-lines'
import { DIFF_HEADING, formatDiffLine } from '#shared/judge/diff-text'
import type { Verdict } from '#shared/judge/verdict'
import { CAUSES, LAYER_TITLES } from '#shared/runs/causes'
import { judgeMessages } from '../engine/judge-messages'

function describe(verdict: Verdict): string {
  const [finding] = verdict.findings
  const lines = diffLines(verdict).map(formatDiffLine)
  return [
    finding ? `${LAYER_TITLES[CAUSES[finding.cause].layer]}: ${finding.cause}` : 'The calls match, and should not.',
    ...(finding ? [finding.message] : []),
    ...(lines.length > 0 ? [DIFF_HEADING, ...lines] : []),
    ...(finding ? [`Next: ${finding.advice}`] : []),
  ].join('\n')
}

expect.extend({
  toMatchCalls(messages: unknown, expectation: unknown) {
    const verdict = judgeMessages(messages, expectation)
    return { pass: verdict.status === 'pass', message: () => describe(verdict) }
  },
})
