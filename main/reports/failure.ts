import { diffLines } from '#shared/judge/diff-lines'
import { DIFF_HEADING, formatDiffLine } from '#shared/judge/diff-text'
import type { Verdict } from '#shared/judge/verdict'

/** The diff and the next step, as lines of fixed-width text. */
export function failureLines(verdict: Verdict): string[] {
  const diff = diffLines(verdict).map(formatDiffLine)
  const [finding] = verdict.findings
  return [...(diff.length > 0 ? [DIFF_HEADING, ...diff] : []), ...(finding ? [`Next: ${finding.advice}`] : [])]
}
