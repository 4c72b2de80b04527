import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { isCoachRun } from '#shared/coach/report'
import { UserError } from '#shared/errors'
import { fileOf } from '#shared/format/edits'
import type { Project } from '#shared/format/project'
import { modelLabel } from '#shared/format/settings'
import { BASE_VARIANT } from '#shared/format/variant'
import { restoreSystem, restoreTool, pastWordingOf } from '#shared/history/changes'
import { formatPassRate, traitsOf } from '#shared/history/phrases'
import { own } from '#shared/json'
import { alignColumns } from '#shared/judge/diff-text'
import { suggest } from '#shared/text'
import { History } from '../history/history'
import { mergeShards, readShardFiles } from '../history/shards'
import { StoredRun } from '../history/stored-run'
import { printRun, writeFiles, type OutputFlags } from './outcome'
import { plain, printJson } from './terminal'
import { failurePrinter } from './trial-text'
import { withWorkspace } from './workspace'

export type HistoryFlags = { delete?: number; json?: boolean }
export type StoredRunFlags = OutputFlags & { run?: number }
export type RestoreFlags = { run: number; tool?: string[]; system?: boolean }
export type MergeFlags = OutputFlags & { into?: string }

export function historyCommand(dir: string, flags: HistoryFlags): Promise<void> {
  return withWorkspace(dir, ({ history }) => {
    if (flags.delete) history.deleteRun(flags.delete)
    const runs = history.runs()
    if (flags.json) return printJson({ version: 1, runs })
    if (flags.delete) return console.log(`Deleted run ${flags.delete}.`)
    if (runs.length === 0) return console.log('There are no runs yet. Start one with: callsheet run')
    const rows = runs.map((record) => {
      const { id, kind, startedAt, status, summary, planned, options } = record
      const started = new Date(startedAt).toLocaleString('sv-SE').slice(0, -3)
      const rate = formatPassRate(summary)
      const models = [...options.models.map(modelLabel), ...traitsOf(record)].join(', ')
      return [String(id), kind, started, status, `${summary.trials}/${planned}`, rate, models]
    })
    console.log(
      plain(alignColumns([['run', 'kind', 'started', 'status', 'trials', 'passed', 'models'], ...rows]).join('\n')),
    )
  })
}

export function reportCommand(dir: string, flags: StoredRunFlags): Promise<number> {
  return withWorkspace(dir, async (workspace) => {
    const runId = flags.run ?? workspace.history.runs().find(({ kind }) => kind === 'run' || kind === 'compare')?.id
    if (runId === undefined) throw new UserError('There are no runs yet.')
    const run = new StoredRun(workspace.history, runId)
    const { kind } = run.record
    if (isCoachRun(run.record)) return (await import('./coach/report')).printCoachRun(workspace.history, runId, flags)
    const print = kind === 'compare' ? (await import('./compare')).printComparison : printWithFailures
    const status = await print(run, flags)
    await writeFiles(run, flags, workspace)
    return status
  })
}

export async function mergeCommand(files: string[], flags: MergeFlags): Promise<number> {
  const merge = async (history: History, project?: Project): Promise<number> => {
    const run = new StoredRun(history, mergeShards(history, readShardFiles(files), project))
    const status = await printWithFailures(run, flags, flags.into !== undefined)
    await writeFiles(run, flags)
    return status
  }
  if (flags.into !== undefined) return withWorkspace(flags.into, ({ history, project }) => merge(history, project))
  const scratch = mkdtempSync(join(tmpdir(), 'callsheet-merge-'))
  const history = new History(scratch)
  try {
    return await merge(history)
  } finally {
    history.close()
    rmSync(scratch, { recursive: true, force: true })
  }
}

function printWithFailures(run: StoredRun, flags: OutputFlags, canResume = true): Promise<number> {
  const printFailure = failurePrinter(run.record, (trial) => run.verdict(trial))
  if (!flags.json) for (const trial of run.trials()) printFailure(trial)
  return printRun(run, flags, canResume)
}

export function restoreCommand(dir: string, { run, tool: ids = [], system }: RestoreFlags): Promise<void> {
  if (ids.length === 0 && !system) throw new UserError('Say what to restore, with --tool or --system.')
  return withWorkspace(dir, (workspace) => {
    const { project, history } = workspace
    const wording = pastWordingOf(history.snapshot(run).project, BASE_VARIANT)
    const edits = ids.flatMap((id) => {
      const old = own(wording.tools, id)
      if (!old) throw new UserError(`Run ${run} had no tool \`${id}\`.${suggest(id, Object.keys(wording.tools))}`)
      return restoreTool(project, id, old)
    })
    if (system) edits.push(...restoreSystem(project, wording.system))
    workspace.save(edits)
    const files = edits.map(fileOf).join(', ')
    console.log(
      plain(files ? `Restored the wording of run ${run} in ${files}.` : `The wording is still that of run ${run}.`),
    )
  })
}
