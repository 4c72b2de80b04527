import type Database from 'libsql'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { messageOf, UserError } from '#shared/errors'
import { BASE_VARIANT, type Variant } from '#shared/format/variant'
import type { Json } from '#shared/json'
import type { RunOptions } from '#shared/runs/options'
import type { RunKind, RunRecord, RunStatus, Snapshot } from '#shared/runs/record'
import type { Exchange } from '#shared/runs/transcript'
import type { Summary, Trial, TrialKey } from '#shared/runs/trial'
import { HISTORY_FILE, openDatabase } from './database'

type RunRow = Omit<RunRecord, 'options' | 'summary'> & { options: string; summary: string; pid: number }

const RUN_COLUMNS = `id, kind, status, pid, started_at AS startedAt, finished_at AS finishedAt, options, planned, stop_reason AS stopReason,
  (SELECT json_object('trials', count(*), 'passed', count(*) FILTER (WHERE status = 'pass'), 'failed', count(*) FILTER (WHERE status = 'fail'),
    'errored', count(*) FILTER (WHERE status = 'error'), 'skipped', count(*) FILTER (WHERE status = 'skipped'))
   FROM trials WHERE run_id = runs.id) AS summary`
const PAGE_SIZE = 500

/** A project's runs and their trials. The database is opened on first use, and made on first write. */
export class History {
  #dir: string
  #database: Database.Database | undefined
  #statements = new Map<string, Database.Statement>()

  constructor(projectDir: string) {
    this.#dir = projectDir
  }

  startRun({
    kind,
    options,
    planned,
    snapshot,
  }: {
    kind: RunKind
    options: RunOptions
    planned: number
    snapshot: Snapshot
  }): number {
    const sql = `INSERT INTO runs (kind, status, pid, started_at, options, planned, snapshot) VALUES (?, 'running', ?, ?, ?, ?, ?)`
    return this.#write(sql, [
      kind,
      process.pid,
      new Date().toISOString(),
      JSON.stringify(options),
      planned,
      JSON.stringify(snapshot),
    ])
  }

  saveVariants(runId: number, variants: Record<string, Variant>): void {
    this.#write('UPDATE runs SET variants = ? WHERE id = ?', [JSON.stringify(variants), runId])
  }

  addTrial(runId: number, trial: Trial, exchanges: Exchange[]): void {
    const sql =
      'INSERT INTO trials (run_id, case_id, variant, model, repeat, status, trial, exchanges) VALUES (?, ?, ?, ?, ?, ?, ?, ?)'
    this.#write(sql, [
      runId,
      trial.case,
      trial.variant,
      trial.model,
      trial.repeat,
      trial.status,
      JSON.stringify(trial),
      JSON.stringify(exchanges),
    ])
  }

  finishRun(
    runId: number,
    { stopReason, planned, report }: { stopReason: string | null; planned: number; report?: Json },
  ): RunRecord {
    const status: RunStatus = stopReason === null ? 'finished' : 'stopped'
    const sql = 'UPDATE runs SET status = ?, finished_at = ?, stop_reason = ?, planned = ?, report = ? WHERE id = ?'
    this.#write(sql, [status, new Date().toISOString(), stopReason, planned, JSON.stringify(report ?? null), runId])
    return this.run(runId)
  }

  /** For a run that failed, perhaps because nothing can be written. */
  abandonRun(runId: number, stopReason: string | null): void {
    try {
      this.#write(`UPDATE runs SET status = 'interrupted', stop_reason = ? WHERE id = ?`, [stopReason, runId])
    } catch {
      // It will show as interrupted once this process has gone.
    }
  }

  /** The newest first. */
  runs(limit = 200): RunRecord[] {
    return this.#read<RunRow>(`SELECT ${RUN_COLUMNS} FROM runs ORDER BY id DESC LIMIT ?`, [limit]).map(toRecord)
  }

  run(runId: number): RunRecord {
    return toRecord(this.#runRow<RunRow>(RUN_COLUMNS, runId))
  }

  snapshot(runId: number): Snapshot {
    const row = this.#runRow<{ snapshot: string; variants: string }>('snapshot, variants', runId)
    const { project, now } = JSON.parse(row.snapshot) as Snapshot
    return { project: { ...project, variants: JSON.parse(row.variants) as Record<string, Variant> }, now }
  }

  /** What `finishRun` was given. The run's kind tells its type. */
  report<Report>(runId: number): Report | null {
    return JSON.parse(this.#runRow<{ report: string | null }>('report', runId).report ?? 'null') as Report | null
  }

  /** In the order in which they finished, a page at a time, so that a long run need not fit in memory. */
  *trials(runId: number): Generator<Trial> {
    const sql = `SELECT id, trial FROM trials NOT INDEXED WHERE id > ? AND run_id = ? ORDER BY id LIMIT ${PAGE_SIZE}`
    const [first] = this.#read<{ id: number | null }>('SELECT min(id) AS id FROM trials WHERE run_id = ?', [runId])
    for (let after = first?.id ? first.id - 1 : undefined; after !== undefined;) {
      const rows = this.#read<{ id: number; trial: string }>(sql, [after, runId])
      for (const row of rows) yield JSON.parse(row.trial) as Trial
      after = rows[PAGE_SIZE - 1]?.id
    }
  }

  trialsOfCase(runId: number, caseId: string): Trial[] {
    const rows = this.#read<{ trial: string }>(
      'SELECT trial FROM trials WHERE run_id = ? AND case_id = ? ORDER BY variant, model, repeat',
      [runId, caseId],
    )
    return rows.map((row) => JSON.parse(row.trial) as Trial)
  }

  /** For each case and model, the trials of the project as written in the last plain run that covered them. */
  latestTrials(): { runId: number; trial: Trial }[] {
    const sql = `SELECT run_id AS runId, trial FROM trials JOIN (
        SELECT max(run_id) AS run_id, case_id, variant, model FROM trials
        WHERE variant = ? AND run_id IN (SELECT id FROM runs WHERE kind = 'run') GROUP BY case_id, model
      ) USING (run_id, case_id, variant, model) ORDER BY repeat`
    return this.#read<{ runId: number; trial: string }>(sql, [BASE_VARIANT]).map(({ runId, trial }) => ({
      runId,
      trial: JSON.parse(trial) as Trial,
    }))
  }

  exchanges(runId: number, key: TrialKey): Exchange[] {
    const sql =
      'SELECT exchanges FROM trials WHERE run_id = ? AND case_id = ? AND variant = ? AND model = ? AND repeat = ?'
    const [row] = this.#read<{ exchanges: string }>(sql, [runId, key.case, key.variant, key.model, key.repeat])
    return JSON.parse(row?.exchanges ?? '[]') as Exchange[]
  }

  close(): void {
    this.#statements.clear()
    this.#database?.close()
    this.#database = undefined
  }

  #runRow<Row>(columns: string, runId: number): Row {
    const [row] = this.#read<Row>(`SELECT ${columns} FROM runs WHERE id = ?`, [runId])
    if (!row) throw new UserError(`The history has no run ${runId}.`)
    return row
  }

  #read<Row>(sql: string, values: unknown[]): Row[] {
    if (!this.#database && !existsSync(join(this.#dir, HISTORY_FILE))) return []
    return this.#use(sql, (statement) => statement.all(values) as Row[])
  }

  /** Returns the ID of the row that it inserted, if it did. */
  #write(sql: string, values: unknown[]): number {
    return this.#use(sql, (statement) => Number(statement.run(values).lastInsertRowid))
  }

  #use<T>(sql: string, action: (statement: Database.Statement) => T): T {
    try {
      this.#database ??= openDatabase(this.#dir)
      if (!this.#statements.has(sql)) this.#statements.set(sql, this.#database.prepare(sql))
      return action(this.#statements.get(sql)!)
    } catch (error) {
      if (error instanceof UserError) throw error
      const isDamaged = /not a database|malformed/.test(messageOf(error))
      throw new UserError(
        isDamaged
          ? `${HISTORY_FILE} is damaged, and was left as it is. Move it away to start a new history.`
          : `Cannot use ${HISTORY_FILE}: ${messageOf(error)}.`,
      )
    }
  }
}

function toRecord({ pid, options, summary, ...row }: RunRow): RunRecord {
  const status = row.status === 'running' && !isAlive(pid) ? 'interrupted' : row.status
  return { ...row, status, options: JSON.parse(options) as RunOptions, summary: JSON.parse(summary) as Summary }
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM'
  }
}
