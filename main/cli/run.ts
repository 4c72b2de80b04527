import type { Engine } from '../engine/engine'
import type { RunResult } from '../engine/run-result'
import type { Control } from '../engine/runs'
import type { CompareFlags } from './commands/compare'
import type { RunCommandFlags } from './commands/run'
import { recordingPath, toRunRequest } from './flags'
import { printResult, type OutputFlags } from './outcome'
import { terminalControl } from './progress'
import { failurePrinter } from './trial-text'
import { withEngine } from './with-engine'

export function runCommand(dir: string, flags: RunCommandFlags): Promise<number> {
  const { resume, shard } = flags
  return runInTerminal(dir, flags, ({ runs }, control) =>
    resume === undefined
      ? runs.run({ ...toRunRequest(flags), shard }, control)
      : runs.resume(resume === true ? undefined : resume, flags, control),
  )
}

export function compareCommand(dir: string, flags: CompareFlags): Promise<number> {
  const request = { ...toRunRequest(flags), stopEarly: flags.stopEarly, seed: flags.seed }
  return runInTerminal(dir, flags, ({ runs }, control) => runs.compare(request, control))
}

function runInTerminal(
  dir: string,
  flags: OutputFlags,
  start: (engine: Engine, control: Control) => Promise<RunResult>,
): Promise<number> {
  return withEngine(dir, async (engine) => {
    if (flags.record) engine.history.checkRecording(recordingPath(flags.record))
    const control = terminalControl()
    const run = await start(engine, { ...control, onTrial: flags.json ? undefined : failurePrinter(control.clear) })
    control.clear()
    return printResult(run, flags, engine)
  })
}
