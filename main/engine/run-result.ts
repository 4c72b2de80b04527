import type { CompareReport } from '#shared/compare/report'
import { UserError } from '#shared/errors'
import type { Column } from '#shared/history/column'
import type { ReportFormat } from '#shared/history/report-formats'
import { whyIncomplete } from '#shared/history/phrases'
import type { RunRecord } from '#shared/runs/record'
import { caseStatus, type Status } from '#shared/runs/trial'
import { StoredRun } from '../history/stored-run'

/** "Did it pass?" `incomplete` outranks `failed`. */
export type Outcome = 'passed' | 'failed' | 'nothing-judged' | 'incomplete'

/** `hasFailed` is what this kind of run counts as failing. */
export function outcomeOf(record: RunRecord, hasFailed = false): Outcome {
  const { summary, options } = record
  if (whyIncomplete(record)) return 'incomplete'
  // A shard may have been dealt no case. Whether the whole had any is for the merge to say.
  if (summary.trials > 0 && summary.skipped === summary.trials && !options.shard) return 'nothing-judged'
  return hasFailed ? 'failed' : 'passed'
}

/** A plain run or a comparison that has ended, and what it came to. */
export class RunResult extends StoredRun {
  get outcome(): Outcome {
    const hasFailed =
      this.record.kind === 'compare'
        ? this.comparison().comparisons.some(({ verdict }) => verdict === 'worse')
        : this.record.summary.failed > 0 && this.caseStatuses().some(({ status }) => status === 'fail')
    return outcomeOf(this.record, hasFailed)
  }

  /** For each case on each model and variant, from its repeats. */
  caseStatuses(): (Column & { status: Status })[] {
    return Array.from(this.history.caseSummaries(this.record.id), ({ case: id, model, variant, summary }) => ({
      model,
      variant,
      status: caseStatus(summary, this.cases.get(id)?.minPassRate),
    }))
  }

  comparison(): CompareReport {
    const { id } = this.record
    const report = this.history.report<CompareReport>(id)
    if (!report)
      throw new UserError(`Comparison ${id} has no verdict yet. Finish it with: callsheet run --resume ${id}`)
    return report
  }

  /** The cases that a replay could not play. It sends nothing, so only the recording can fail to reply. */
  staleCases(): string[] {
    const stale = new Set<string>()
    for (const trial of this.record.options.replay === undefined ? [] : this.trials())
      if (['endpoint-error', 'setup-error'].includes(trial.transcript.ending)) stale.add(trial.case)
    return [...stale].sort()
  }

  async report(format: ReportFormat): Promise<string> {
    return (await import('../reports/reports')).reportOf(this, format)
  }
}
