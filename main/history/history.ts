import { UserError } from '#shared/errors'
import { BASE_VARIANT, type Variant } from '#shared/format/variant'
import { fromJson, toJson } from '#shared/json-text'
import type { Spending } from '#shared/history/statistics'
import type { RunOptions } from '#shared/runs/options'
import type { RunKind, RunRecord, RunStatus, Snapshot } from '#shared/runs/record'
import { callsOf, type Exchange, type ToolCall } from '#shared/runs/transcript'
import type { Status, Summary, Trial, TrialKey } from '#shared/runs/trial'
import { deleteRuns, historyBytes } from './clearing'
import { Connection } from './connection'
import { ExchangePacker, unpackExchanges, type PackedExchange } from './exchanges'
import { RunLocks } from './run-locks'
import { keepText, textsOf } from './shared-texts'
import { packSnapshot, unpackSnapshot } from './snapshots'
import { fromStored, toStored, type StoredText } from './stored-text'
import { packTrial, unpackTrial } from './trials'

type RunRow = Omit<RunRecord, 'options' | 'summary'> & { options: string; summary: string }
type CaseKey = Omit<TrialKey, 'repeat'>

interface NewRun {
  kind: RunKind
  options: RunOptions
  planned: number
  snapshot: Snapshot
}

const RUN_COLUMNS = `id, kind, status, started_at AS startedAt, finished_at AS finishedAt, options, planned,
  stop_reason AS stopReason, (SELECT ${summaryOf('amount')} FROM counts WHERE run_id = runs.id) AS summary`
const IS_TRIAL = 'run_id = ? AND case_id = ? AND variant = ? AND model = ? AND repeat = ?'
const PAGE_SIZE = 500

/** A project's runs and their trials. */
export class History {
  #connection: Connection
  #locks: RunLocks
  #packing: { runId: number; packer: ExchangePacker } | undefined

  constructor(projectDir: string) {
    this.#connection = new Connection(projectDir)
    this.#locks = new RunLocks(projectDir)
  }

  get bytes(): number {
    return historyBytes(this.#connection.dir)
  }

  startRun({ kind, options, planned, snapshot }: NewRun): number {
    const sql = `INSERT INTO runs (kind, status, started_at, planned, options, variants, snapshot) VALUES (?, 'running', ?, ?, ?, ?, '')`
    const values = [kind, new Date().toISOString(), planned, toJson(options), toJson(snapshot.project.variants)]
    return this.transaction(() => {
      const runId = this.#connection.write(sql, values)
      this.#connection.write('UPDATE runs SET snapshot = ? WHERE id = ?', [
        packSnapshot(this.#connection, runId, snapshot),
        runId,
      ])
      this.#claim(runId)
      return runId
    })
  }

  /** Takes over a run that ended early. Only one process at a time can. */
  reopenRun(runId: number): void {
    const sql = `UPDATE runs SET status = 'running', finished_at = NULL, stop_reason = NULL WHERE id = ?`
    this.transaction(() => {
      this.#claim(runId)
      this.#connection.write(sql, [runId])
    })
  }

  deleteRun(runId: number): void {
    const choose = (ids: number[]): number[] => {
      if (!ids.includes(runId)) throw new UserError(`The history has no run ${runId}.`)
      this.#claim(runId)
      this.#locks.release(runId)
      return [runId]
    }
    if (!this.#connection.exists) choose([])
    deleteRuns(this.#connection, choose, false)
  }

  /** Deletes all but the newest runs and those under way, and gives their space back. Returns how many it deleted. */
  clear(keep: number): number {
    return deleteRuns(this.#connection, (ids) => ids.slice(keep).filter((id) => !this.#locks.isHeld(id)), true)
  }

  saveVariants(runId: number, variants: Record<string, Variant>): void {
    this.#connection.write('UPDATE runs SET variants = ? WHERE id = ?', [toJson(variants), runId])
  }

  /** What a run has found so far, where it resumes from that. */
  saveReport(runId: number, report: object): void {
    this.#connection.write('UPDATE runs SET report = ? WHERE id = ?', [toJson(report), runId])
  }

  /** A resumed run tries again the trials that ended in an error, and the new trial takes the old one's place. */
  addTrial(runId: number, trial: Trial, exchanges: Exchange[]): void {
    const sql = `INSERT INTO trials (run_id, case_id, variant, model, repeat, status, trial, exchanges) VALUES (?, ?, ?, ?, ?, ?, ?, ?)
      ON CONFLICT DO UPDATE SET status = excluded.status, trial = excluded.trial, exchanges = excluded.exchanges`
    this.#connection.write(sql, [
      runId,
      trial.case,
      trial.variant,
      trial.model,
      trial.repeat,
      trial.status,
      packTrial(this.#connection, runId, trial),
      toStored(this.#packer(runId).pack(exchanges, callsOf(trial.transcript))),
    ])
  }

  addWrite(runId: number, key: TrialKey, { tool, args }: ToolCall): void {
    const values = [runId, key.case, key.variant, key.model, key.repeat, tool, toJson(args)]
    this.#connection.write('INSERT INTO writes VALUES (?, ?, ?, ?, ?, ?, ?)', values)
  }

  /** The writes of the trials that resuming plays again. `args` is JSON text. */
  unfinishedWrites(runId: number): { case: string; tool: string; args: string }[] {
    const sql = `SELECT case_id AS "case", tool, args FROM writes LEFT JOIN trials
      USING (run_id, case_id, variant, model, repeat) WHERE run_id = ? AND coalesce(status, 'error') = 'error'`
    return this.#connection.read(sql, [runId])
  }

  /** Keeps what a trial cost that was cut short, or whose place another took. */
  addDiscarded(runId: number, { variant, model }: TrialKey, spent: Spending): void {
    const row = [runId, variant, model, spent.requests, spent.input, spent.output, spent.cachedInput ?? 0]
    this.#connection.write('INSERT INTO discarded VALUES (?, ?, ?, ?, ?, ?, ?)', row)
  }

  discarded(runId: number): (Spending & Pick<TrialKey, 'variant' | 'model'>)[] {
    return this.#connection.read(
      'SELECT variant, model, requests, input, output, cached_input AS cachedInput FROM discarded WHERE run_id = ?',
      [runId],
    )
  }

  finishRun(
    runId: number,
    { stopReason, planned, report }: { stopReason: string | null; planned: number; report?: object },
  ): RunRecord {
    const status: RunStatus = stopReason === null ? 'finished' : 'stopped'
    const sql = `UPDATE runs SET status = ?, finished_at = ?, stop_reason = ?, planned = ?, report = ? WHERE id = ?`
    this.transaction(() => {
      this.#connection.write(sql, [
        status,
        new Date().toISOString(),
        stopReason,
        planned,
        toJson(report ?? null),
        runId,
      ])
      this.#locks.release(runId)
    })
    this.#connection.emptyLog()
    return this.run(runId)
  }

  /** For a run that failed, perhaps because nothing can be written. */
  abandonRun(runId: number, stopReason: string | null): void {
    try {
      this.#locks.release(runId)
      this.#connection.write('UPDATE runs SET stop_reason = ? WHERE id = ?', [stopReason, runId])
    } catch {
      // It shows as interrupted all the same, since nobody holds its lock.
    }
  }

  /** Lets go of the runs that this process began and never finished. They then show as interrupted. */
  releaseRuns(): void {
    this.#locks.releaseAll()
  }

  /** The newest first. */
  runs(limit = 200): RunRecord[] {
    return this.#connection
      .read<RunRow>(`SELECT ${RUN_COLUMNS} FROM runs ORDER BY id DESC LIMIT ?`, [limit])
      .map((row) => this.#toRecord(row))
  }

  run(runId: number): RunRecord {
    return this.#toRecord(this.#runRow<RunRow>(RUN_COLUMNS, runId))
  }

  snapshot(runId: number): Snapshot {
    return unpackSnapshot(this.#connection, this.#runRow('snapshot, variants', runId))
  }

  /** What `finishRun` was given. The run's kind tells its type. */
  report<Report>(runId: number): Report | null {
    return fromJson(this.#runRow<{ report: string | null }>('report', runId).report ?? 'null') as Report | null
  }

  /** In the order in which they finished, a page at a time, so that a long run need not fit in memory. */
  *trials(runId: number): Generator<Trial> {
    const sql = `SELECT id, trial FROM trials NOT INDEXED WHERE id > ? AND run_id = ? ORDER BY id LIMIT ${PAGE_SIZE}`
    const [first] = this.#connection.read<{ id: number | null }>('SELECT min(id) AS id FROM trials WHERE run_id = ?', [
      runId,
    ])
    for (let after = first?.id ? first.id - 1 : undefined; after !== undefined;) {
      const rows = this.#connection.read<{ id: number; trial: StoredText }>(sql, [after, runId])
      for (const row of rows) yield unpackTrial(this.#connection, row.trial)
      after = rows[PAGE_SIZE - 1]?.id
    }
  }

  /** Enough to tell which cases passed, at a fraction of the cost of `trials`. */
  *caseSummaries(runId: number): Generator<CaseKey & { summary: Summary }> {
    const sql = `SELECT case_id AS "case", variant, model, ${summaryOf('1')} AS summary FROM trials
      WHERE run_id = ? AND (case_id, variant, model) > (?, ?, ?)
      GROUP BY case_id, variant, model ORDER BY case_id, variant, model LIMIT ${PAGE_SIZE}`
    for (let after: CaseKey | undefined = { case: '', variant: '', model: '' }; after;) {
      const rows: (CaseKey & { summary: string })[] = this.#connection.read(sql, [
        runId,
        after.case,
        after.variant,
        after.model,
      ])
      for (const row of rows) yield { ...row, summary: fromJson(row.summary) as Summary }
      after = rows[PAGE_SIZE - 1]
    }
  }

  trial(runId: number, key: TrialKey): Trial | undefined {
    const stored = this.#trialColumn('trial', runId, key)
    return stored === undefined ? undefined : unpackTrial(this.#connection, stored)
  }

  trialsOfCase(runId: number, caseId: string): Trial[] {
    const rows = this.#connection.read<{ trial: StoredText }>(
      'SELECT trial FROM trials WHERE run_id = ? AND case_id = ? ORDER BY variant, model, repeat',
      [runId, caseId],
    )
    return rows.map((row) => unpackTrial(this.#connection, row.trial))
  }

  /** For each case and model, the trials of the project as written in the last plain run that covered them. */
  latestTrials(): { runId: number; trial: Trial }[] {
    const sql = `SELECT run_id AS runId, trial FROM trials JOIN (
        SELECT max(run_id) AS run_id, case_id, variant, model FROM trials
        WHERE variant = ? AND run_id IN (SELECT id FROM runs WHERE kind = 'run') GROUP BY case_id, model
      ) USING (run_id, case_id, variant, model) ORDER BY repeat`
    return this.#connection.read<{ runId: number; trial: StoredText }>(sql, [BASE_VARIANT]).map(({ runId, trial }) => ({
      runId,
      trial: unpackTrial(this.#connection, trial),
    }))
  }

  exchanges(runId: number, key: TrialKey): Exchange[] {
    const packed = fromStored<PackedExchange[]>(this.#trialColumn('exchanges', runId, key) ?? '[]')
    const calls = packed.some(({ results }) => results) ? callsOf(this.trial(runId, key)!.transcript) : []
    return unpackExchanges(packed, calls, (ids) => textsOf(this.#connection, ids))
  }

  /** Changes whenever another process has written. */
  outsideVersion(): number {
    return this.#connection.outsideVersion()
  }

  transaction<T>(work: () => T): T {
    return this.#connection.transaction(work)
  }

  close(): void {
    this.releaseRuns()
    this.#connection.release()?.close()
  }

  #claim(runId: number): void {
    if (!this.#locks.claim(runId)) throw new UserError(`Run ${runId} is still under way.`)
  }

  #packer(runId: number): ExchangePacker {
    const keep = (text: string): number => keepText(this.#connection, runId, text)
    if (this.#packing?.runId !== runId) this.#packing = { runId, packer: new ExchangePacker(keep) }
    return this.#packing.packer
  }

  #toRecord({ options, summary, ...row }: RunRow): RunRecord {
    const status = row.status === 'running' && !this.#locks.isHeld(row.id) ? 'interrupted' : row.status
    return { ...row, status, options: fromJson(options) as RunOptions, summary: fromJson(summary) as Summary }
  }

  #trialColumn(column: 'trial' | 'exchanges', runId: number, key: TrialKey): StoredText | undefined {
    const sql = `SELECT ${column} AS value FROM trials WHERE ${IS_TRIAL}`
    const [row] = this.#connection.read<{ value: StoredText }>(sql, [
      runId,
      key.case,
      key.variant,
      key.model,
      key.repeat,
    ])
    return row?.value
  }

  #runRow<Row>(columns: string, runId: number): Row {
    const [row] = this.#connection.read<Row>(`SELECT ${columns} FROM runs WHERE id = ?`, [runId])
    if (!row) throw new UserError(`The history has no run ${runId}.`)
    return row
  }
}

/** SQL for a `Summary`, over rows that have a `status` and each stand for `amount` trials. */
function summaryOf(amount: string): string {
  const total = (status: Status): string => `coalesce(sum(${amount}) FILTER (WHERE status = '${status}'), 0)`
  return `json_object('trials', coalesce(sum(${amount}), 0), 'passed', ${total('pass')}, 'failed', ${total('fail')},
    'errored', ${total('error')}, 'skipped', ${total('skipped')})`
}
