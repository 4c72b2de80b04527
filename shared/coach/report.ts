import type { RunRecord } from '../runs/record'
import { ablationHeadline, type AblationReport } from './ablation'
import { draftHeadline, type DraftReport } from './drafts'
import { improveHeadline, type ImproveReport } from './improvement'

export type CoachReport = AblationReport | ImproveReport | DraftReport

export function isCoachRun({ kind }: RunRecord): boolean {
  return kind === 'ablate' || kind === 'improve' || kind === 'draft'
}

/** The result in a sentence or two. Names stand in backticks. */
export function coachHeadline(report: CoachReport): string {
  if (report.kind === 'ablate') return ablationHeadline(report)
  return report.kind === 'improve' ? improveHeadline(report) : draftHeadline(report)
}
