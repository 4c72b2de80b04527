import type { RunRecord } from '../runs/record'
import type { AblationReport } from './ablation'
import type { DraftReport } from './drafts'
import type { ImproveReport } from './improvement'

export type CoachReport = AblationReport | ImproveReport | DraftReport

export function isCoachRun({ kind }: RunRecord): boolean {
  return kind === 'ablate' || kind === 'improve' || kind === 'draft'
}
