import type { runsApi } from '#shared/api/runs'
import { toolNamed } from '#shared/format/project'
import { offerTool } from '#shared/runs/applied-variant'
import { StoredRun } from '../history/stored-run'
import { callAlone } from '../tools/call'
import type { Handlers } from './session'

export const runsHandlers: Handlers<typeof runsApi> = {
  'run.start': (request, session) =>
    session.runJob('Running', async (control) => {
      // LangChain loads with the first run, not before the window shows.
      const { runCases } = await import('../runs/run')
      return runCases(session.workspace, request, {
        ...control,
        onTrial: (trial, run) => session.board.add(run.id, trial),
      })
    }),
  'results.list': (_, { board }) => board.list(),
  'results.trials': ({ case: id, model }, { board }) => board.trials(id, model),
  'trials.ofCase'({ runId, case: id }, { workspace: { history } }) {
    const run = new StoredRun(history, runId)
    if (!run.cases.has(id)) return []
    return history.trialsOfCase(runId, id).map((trial) => ({ runId, trial, verdict: run.verdict(trial) }))
  },
  'trials.exchanges': ({ runId, key }, { workspace }) => workspace.history.exchanges(runId, key),
  'tool.try'({ id, args }, { workspace }) {
    const tool = toolNamed(workspace.project, id)
    return callAlone(workspace.bodies, offerTool(id, tool), args, new AbortController().signal)
  },
}
