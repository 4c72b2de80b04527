import { UserError } from '#shared/errors'
import { MOCK_NOTICE, modelLabel } from '#shared/format/settings'
import { BASE_VARIANT } from '#shared/format/variant'
import type { RunRecord } from '#shared/runs/record'
import { tallyCases } from '#shared/runs/tally'
import { callsOf, usageOf } from '#shared/runs/transcript'
import type { Trial } from '#shared/runs/trial'
import { count } from '#shared/text'
import { Run } from '../runs/run'
import { verdictOf } from '../runs/verdict'
import { toRunRequest, type RunFlags } from './flags'
import { terminalControl } from './progress'
import { EXIT, paint, plain, write } from './terminal'
import { describeTrial } from './trial-text'
import { refuseMistakes, withWorkspace } from './workspace'

export function runCommand(dir: string, flags: RunFlags): Promise<number> {
  return withWorkspace(dir, async (workspace) => {
    refuseMistakes(workspace, flags.variant)
    const control = terminalControl()
    const run = new Run(workspace, toRunRequest(flags), control)
    const printTrial = trialPrinter(run, control.clear)
    run.start('run')
    await run.execute(run.plan(), flags.json ? undefined : printTrial)
    const record = run.finish()
    control.clear()

    const tallies = [...tallyCases(workspace.history.trials(run.id), run.cases).values()]
    if (flags.json) await printRunJson(record, workspace.history.trials(run.id))
    for (const { model, variant, trials, passed, failed, errored, skipped } of flags.json ? [] : tallies) {
      const others = Object.entries({ failed, 'without a usable reply': errored, skipped }).filter(
        ([, amount]) => amount > 0,
      )
      const rest = others.map(([name, amount]) => `, ${amount} ${name}`).join('')
      const title = `${modelLabel(model)}${variant === BASE_VARIANT ? '' : `, variant ${variant}`}`
      console.log(
        `${paint('bold', title)}: ${paint(failed + errored > 0 ? 'red' : 'green', `${passed} of ${count(trials, 'case')} passed`)}${rest}`,
      )
    }
    if (run.options.models.includes('mock')) console.error(MOCK_NOTICE)
    if (record.stopReason)
      console.error(
        `Stopped after ${record.summary.trials} of ${count(record.planned, 'trial')}. ${plain(record.stopReason)}`,
      )

    if (record.stopReason || record.summary.errored > 0) return EXIT.incomplete
    if (record.summary.skipped === record.summary.trials)
      throw new UserError('There was nothing to judge: every trial was skipped.')
    return tallies.some((tally) => tally.failed > 0) ? EXIT.failed : EXIT.ok
  })
}

/** Prints each distinct failure of a case once, however many repeats share it. */
function trialPrinter(run: Run, clearProgress: () => void): (trial: Trial) => void {
  const { models, variants } = run.options
  const cases = new Map(run.cases.map((testCase) => [testCase.id, testCase]))
  const printed = new Set<string>()
  return (trial) => {
    if (trial.status === 'pass' || trial.status === 'skipped' || trial.message === run.stopReason) return
    const title = [trial.case, variants.length > 1 && trial.variant, models.length > 1 && modelLabel(trial.model)]
      .filter(Boolean)
      .join(' · ')
    if (printed.has(`${title} ${trial.cause}`)) return
    printed.add(`${title} ${trial.cause}`)
    clearProgress()
    console.log(
      describeTrial(title, trial, verdictOf(cases.get(trial.case)!, run.arms[variants.indexOf(trial.variant)]!, trial)),
    )
  }
}

/** One trial to a line, straight from the history, so that a long run need not fit in memory. */
async function printRunJson({ id, status, stopReason, summary }: RunRecord, trials: Iterable<Trial>): Promise<void> {
  await write(`${plain(JSON.stringify({ version: 1, run: id, status, stopReason, summary })).slice(0, -1)},"trials":[`)
  let separator = '\n'
  for (const { transcript, fingerprint: _fingerprint, ...trial } of trials) {
    const calls = callsOf(transcript).map(({ turn, name, tool, args, result = null, error = null }) => ({
      turn,
      name,
      tool,
      args,
      result,
      error,
    }))
    const repairs = transcript.turns.flatMap((turn) => turn.repairs ?? [])
    await write(
      separator +
        plain(JSON.stringify({ ...trial, answer: transcript.answer, calls, repairs, usage: usageOf(transcript) })),
    )
    separator = ',\n'
  }
  await write('\n]}\n')
}
