import type { RunRequest } from '#shared/runs/options'
import { prepareResume } from '../runs/resume'
import { StoredRun } from '../history/stored-run'
import { Run, type RunControl } from '../runs/run'
import { verdictOf } from '../history/verdict'
import type { Workspace } from '../workspace/workspace'
import type { RunCommandFlags } from './commands/run'
import { toRunRequest } from './flags'
import { checkRecording, printRun, writeFiles } from './outcome'
import { terminalControl } from './progress'
import { failurePrinter } from './trial-text'
import { refuseMistakes, withWorkspace } from './workspace'

export function runCommand(dir: string, flags: RunCommandFlags): Promise<number> {
  return withWorkspace(dir, async (workspace) => {
    if (flags.resume === undefined) {
      refuseMistakes(workspace, flags.variant)
      return runInTerminal(workspace, { ...toRunRequest(flags), shard: flags.shard }, flags)
    }
    const { kind, request, resume } = prepareResume(workspace, flags.resume === true ? undefined : flags.resume, flags)
    console.error(`Resuming run ${resume.id}, with the definitions that it began with.`)
    const finish = kind === 'compare' ? (await import('./compare')).compareInTerminal : runInTerminal
    return finish(workspace, request, flags, resume)
  })
}

async function runInTerminal(
  workspace: Workspace,
  request: RunRequest,
  flags: RunCommandFlags,
  resume?: RunControl['resume'],
): Promise<number> {
  checkRecording(workspace, flags)
  const control = terminalControl()
  const run = new Run(workspace, request, { ...control, resume })
  const cases = new Map(run.cases.map((testCase) => [testCase.id, testCase]))
  const printFailure = failurePrinter(run, (trial) => {
    control.clear()
    return verdictOf(
      cases.get(trial.case)!,
      run.wordings.find((applied) => applied.variant === trial.variant)!,
      trial,
    )
  })
  run.start('run')
  await run.execute(run.plan(), flags.json ? undefined : printFailure)
  run.finish()
  control.clear()

  const stored = new StoredRun(workspace.history, run.id, run.snapshot)
  const status = await printRun(stored, flags)
  await writeFiles(stored, flags, workspace)
  return status
}
