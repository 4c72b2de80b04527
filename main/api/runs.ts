import type { runsApi } from '#shared/api/runs'
import { UserError } from '#shared/errors'
import { findCase } from '#shared/format/project'
import { own } from '#shared/json'
import { buildArm, offerTool } from '#shared/runs/arm'
import { verdictOf } from '../runs/verdict'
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
    const { project } = history.snapshot(runId)
    const testCase = findCase(project, id)?.testCase
    if (!testCase) return []
    return history.trialsOfCase(runId, id).map((trial) => {
      const arm = buildArm(project, trial.variant, own(project.variants, trial.variant))
      return { runId, trial, verdict: verdictOf(testCase, arm, trial) }
    })
  },
  'trials.exchanges': ({ runId, key }, { workspace }) => workspace.history.exchanges(runId, key),
  'tool.try'({ id, args }, { workspace }) {
    const tool = own(workspace.project.tools, id)
    if (!tool) throw new UserError(`There is no tool \`${id}\`.`)
    return callAlone(workspace.bodies, offerTool(id, tool), args, new AbortController().signal)
  },
}
