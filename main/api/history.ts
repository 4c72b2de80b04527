import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import type { historyApi } from '#shared/api/history'
import { UserError } from '#shared/errors'
import { requestOf } from '#shared/format/case'
import { pastWordingOf } from '#shared/history/changes'
import { RECORDING_FILE } from '#shared/history/recording'
import type { ReportFormat } from '#shared/history/report-formats'
import { saveRecording } from '../history/recording'
import { prepareResume } from '../runs/resume'
import { diffRuns } from '../history/run-diff'
import { StoredRun } from '../history/stored-run'
import { writeText } from '../system/files'
import type { Handlers, Session } from './session'

const MOST_FOUND = 300

async function report({ workspace }: Session, runId: number, format: ReportFormat): Promise<string> {
  const { reportOf } = await import('../reports/reports')
  return reportOf(new StoredRun(workspace.history, runId), format)
}

export const historyHandlers: Handlers<typeof historyApi> = {
  'history.runs': (_, { workspace }) => workspace.history.runs(),
  async 'history.overview'({ runId }, { workspace }) {
    const run = new StoredRun(workspace.history, runId)
    return { record: run.record, columns: await run.statistics() }
  },
  async 'history.find'({ runId, filter }, { workspace }) {
    const run = new StoredRun(workspace.history, runId)
    const { total, trials } = await run.find(filter, MOST_FOUND)
    const listed = trials.map(({ case: id, variant, model, repeat, status }) => ({
      case: id,
      variant,
      model,
      repeat,
      status,
      request: requestOf(run.cases.get(id)!),
    }))
    return {
      total,
      trials: listed.sort((left, right) => left.case.localeCompare(right.case) || left.repeat - right.repeat),
    }
  },
  async 'history.diff'({ from, to }, { workspace: { history } }) {
    const diff = await diffRuns(history, from, to)
    return { ...diff, wording: pastWordingOf(history.snapshot(from.runId).project, diff.before.variant) }
  },
  'history.resume': ({ runId, maxRequests }, session) =>
    session.runJob('Resuming', async (control) => {
      const { workspace, board } = session
      const { kind, request, resume } = prepareResume(workspace, runId, { maxRequests })
      if (kind === 'compare') {
        const { runComparison } = await import('../compare/compare')
        return (await runComparison(workspace, request, { ...control, resume })).record
      }
      const { runCases } = await import('../runs/run')
      return runCases(workspace, request, { ...control, resume }).finally(() => board.reload())
    }),
  'history.merge': ({ files }, session) =>
    session.runJob('Merging', async () => {
      const { mergeShards } = await import('../history/shards')
      const { history, project } = session.workspace
      const record = history.run(mergeShards(history, files, project))
      session.board.reload()
      return record
    }),
  'history.delete'({ runId }, session) {
    session.workspace.history.deleteRun(runId)
    session.board.reload()
    session.announceRuns()
  },
  'history.report': ({ runId, format }, session) => report(session, runId, format),
  async 'history.saveReport'({ runId, format, path }, session) {
    const file = resolve(session.workspace.dir, path)
    // The system's dialog asks before it replaces a file. A path typed in a browser has had no such question.
    if (!session.desktop && existsSync(file)) throw new UserError(`${file} already exists. Choose another name.`)
    writeText(file, await report(session, runId, format))
  },
  'history.record': ({ runId }, { workspace: { history, project, dir } }) =>
    saveRecording(new StoredRun(history, runId), project, dir, RECORDING_FILE),
}
