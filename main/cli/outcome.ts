import { UserError } from '#shared/errors'
import { MOCK_NOTICE } from '#shared/format/settings'
import { columnLabel, columnsOf, isInColumn } from '#shared/history/column'
import { describeGap } from '#shared/history/phrases'
import { isUnplayable } from '#shared/history/recording'
import { REPORT_FORMAT_IDS } from '#shared/history/report-formats'
import { isResumable } from '#shared/runs/record'
import { caseStatus, summarize, type Summary } from '#shared/runs/trial'
import { count, listNames } from '#shared/text'
import { readRecording, saveRecording } from '../history/recording'
import type { StoredRun } from '../history/stored-run'
import { writeText } from '../system/files'
import type { Workspace } from '../workspace/workspace'
import { recordingPath, type ReportFlags } from './flags'
import { printRunJson } from './run-json'
import { EXIT, paint, plain } from './terminal'

export type OutputFlags = ReportFlags & { json?: boolean }

export const ALL_SKIPPED = 'There was nothing to judge: every trial was skipped.'
const MOST_STALE_NAMED = 50

/** Prints what a run came to, and returns the exit status. */
export async function printRun(run: StoredRun, { json }: OutputFlags, canResume = true): Promise<number> {
  const { options, summary } = run.record
  const outcomes = run.history
    .caseSummaries(run.record.id)
    .map((row) => ({ ...row, status: caseStatus(row.summary, run.cases.get(row.case)?.minPassRate) }))
  if (json) await printRunJson(run)
  for (const column of json ? [] : columnsOf(run.record)) {
    const tally = summarize(outcomes.filter((outcome) => isInColumn(outcome, column)))
    console.log(`${paint('bold', columnLabel(column))}: ${describeTally(tally)}`)
  }
  if (options.models.includes('mock')) console.error(MOCK_NOTICE)
  if (warnIfIncomplete(run, canResume)) return EXIT.incomplete
  // A shard may have been dealt no case. Whether the whole had any is for the merge to say.
  if (summary.skipped === summary.trials && !options.shard) throw new UserError(ALL_SKIPPED)
  return outcomes.some(({ status }) => status === 'fail') ? EXIT.failed : EXIT.ok
}

function describeTally({ trials, passed, failed, errored, skipped }: Summary): string {
  const others = Object.entries({ failed, 'without a usable reply': errored, skipped })
  const rest = others.map(([name, amount]) => (amount > 0 ? `, ${amount} ${name}` : '')).join('')
  return paint(failed + errored > 0 ? 'red' : 'green', `${passed} of ${count(trials, 'case')} passed`) + rest
}

/** True where it is. Says why, and how to complete it. */
export function warnIfIncomplete(run: StoredRun, canResume = true): boolean {
  const { record } = run
  const gap = describeGap(record)
  if (!gap) return false
  const stale = new Set<string>()
  for (const trial of record.options.replay === undefined ? [] : run.trials())
    if (isUnplayable(trial.message)) stale.add(trial.case)
  console.error(plain(`Incomplete. ${gap}`))
  if (stale.size > 0) {
    const names = listNames([...stale].sort(), MOST_STALE_NAMED)
    console.error(plain(`Stale or missing in the recording: ${names}. Run these cases again with --record.`))
  } else if (canResume && isResumable(record))
    console.error(`To finish it, in the project’s folder: callsheet run --resume ${record.id}`)
  return true
}

/** A file that cannot take the recording is refused before any request is paid for. */
export function checkRecording({ dir }: Workspace, { record }: ReportFlags): void {
  if (record) readRecording(dir, recordingPath(record))
}

export async function writeFiles(run: StoredRun, flags: ReportFlags, workspace?: Workspace): Promise<void> {
  if (flags.record && workspace) {
    const file = recordingPath(flags.record)
    const added = saveRecording(run, workspace.project, workspace.dir, file)
    console.error(plain(`Recorded ${count(added, 'trial')} in ${file}.`))
  }
  for (const format of REPORT_FORMAT_IDS) {
    const file = flags[format]
    if (file) writeText(file, await (await import('../reports/reports')).reportOf(run, format))
  }
}
