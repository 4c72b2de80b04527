import { UserError } from '#shared/errors'
import type { Case } from '#shared/format/case'
import { judge, unjudged } from '#shared/judge/judge'
import type { Verdict } from '#shared/judge/verdict'
import { toolsFor, type Arm } from '#shared/runs/arm'
import type { Trial } from '#shared/runs/trial'
import { withPatternDeadline } from '../workspace/deadline'

/** Judges a trial, with a guard against patterns that never finish. Such a trial is an error, not the model's failure. */
export function verdictOf(
  testCase: Case,
  arm: Arm,
  { transcript, firstTurn }: Pick<Trial, 'transcript' | 'firstTurn'>,
): Verdict {
  try {
    return withPatternDeadline(testCase.expect, () => judge(testCase, transcript, toolsFor(arm, testCase), firstTurn))
  } catch (error) {
    if (error instanceof UserError) return unjudged('error', error.message)
    throw error
  }
}
