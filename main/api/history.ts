import type { historyApi } from '#shared/api/history'
import { wordingOf } from '#shared/history/changes'
import { RECORDING_FILE } from '#shared/history/recording'
import { saveRecording } from '../history/recording'
import { prepareResume } from '../history/resume'
import { diffRuns } from '../history/run-diff'
import { StoredRun } from '../history/stored-run'
import type { Handlers } from './session'

const MOST_FOUND = 300

export const historyHandlers: Handlers<typeof historyApi> = {
  'history.runs': (_, { workspace }) => workspace.history.runs(),
  async 'history.overview'({ runId }, { workspace }) {
    const run = new StoredRun(workspace.history, runId)
    return { record: run.record, columns: await run.statistics() }
  },
  async 'history.find'({ runId, filter }, { workspace }) {
    const { total, trials } = await new StoredRun(workspace.history, runId).find(filter, MOST_FOUND)
    return { total, trials: trials.map(({ transcript: _transcript, ...trial }) => trial) }
  },
  async 'history.diff'({ from, to }, { workspace: { history } }) {
    const diff = await diffRuns(history, from, to)
    return { ...diff, wording: wordingOf(history.snapshot(from.runId).project, diff.before.variant) }
  },
  'history.resume': ({ runId }, session) =>
    session.runJob('Resuming', async (control) => {
      const { workspace, board } = session
      const { kind, request, resume } = prepareResume(workspace, runId)
      if (kind === 'compare') {
        const { runComparison } = await import('../compare/compare')
        return (await runComparison(workspace, request, { ...control, resume })).record
      }
      const { runCases } = await import('../runs/run')
      return runCases(workspace, request, { ...control, resume }).finally(() => board.reload())
    }),
  'history.delete'({ runId }, session) {
    session.workspace.history.deleteRun(runId)
    session.board.reload()
    session.announceRuns()
  },
  async 'history.report'({ runId, format }, { workspace }) {
    const { reportOf } = await import('../history/reports/reports')
    return reportOf(new StoredRun(workspace.history, runId), format)
  },
  'history.record': ({ runId }, { workspace: { history, project, dir } }) =>
    saveRecording(new StoredRun(history, runId), project, dir, RECORDING_FILE),
}
