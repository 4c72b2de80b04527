import { UserError } from '#shared/errors'
import { changesBetween, flipsBetween, type RunDiff } from '#shared/history/changes'
import { columnLabel, columnsOf, isInColumn, type Column } from '#shared/history/column'
import type { CaseOutcome } from '#shared/history/statistics'
import type { History } from './history'
import { StoredRun } from './stored-run'

type SideRequest = { runId: number } & Partial<Column>

/** Where a run has several columns and none is named, one that both runs have is taken, or else its first. */
export async function diffRuns(history: History, from: SideRequest, to: SideRequest): Promise<RunDiff> {
  const [earlier, later] = [new StoredRun(history, from.runId), new StoredRun(history, to.runId)]
  const before = pickColumn(earlier, from, columnsFitting(later, to))
  const after = pickColumn(later, to, [before])
  return {
    before: { ...before, record: earlier.record },
    after: { ...after, record: later.record },
    changes: changesBetween({ ...before, snapshot: earlier.snapshot }, { ...after, snapshot: later.snapshot }),
    ...flipsBetween(await outcomesOf(earlier, before), await outcomesOf(later, after)),
  }
}

function columnsFitting({ record }: StoredRun, { model, variant }: SideRequest): Column[] {
  const columns = columnsOf(record)
  const fitting = columns.filter((column) =>
    isInColumn(column, { model: model ?? column.model, variant: variant ?? column.variant }),
  )
  if (fitting.length > 0) return fitting
  throw new UserError(`Run ${record.id} has no such model or variant. It has: ${columns.map(columnLabel).join('; ')}.`)
}

function pickColumn(run: StoredRun, request: SideRequest, preferred: Column[]): Column {
  const columns = columnsFitting(run, request)
  return columns.find((column) => preferred.some((other) => isInColumn(column, other))) ?? columns[0]!
}

async function outcomesOf(run: StoredRun, column: Column): Promise<CaseOutcome[]> {
  return (await run.statistics()).find((other) => isInColumn(other, column))!.cases
}
