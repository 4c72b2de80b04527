import { InvalidArgumentError, Option, type Command } from 'commander'
import type { RunRequest } from '#shared/runs/options'
import {
  wholeNumber,
  withRecordingFlags,
  withReportFlags,
  withRunFlags,
  type ReportFlags,
  type RunFlags,
} from '../flags'

export interface RunCommandFlags extends RunFlags, ReportFlags {
  shard?: RunRequest['shard']
  resume?: number | true
  repeatWrites?: boolean
}

function shardOf(text: string): RunRequest['shard'] {
  const [index = 0, total = 0] = /^(\d{1,6})\/(\d{1,6})$/.exec(text)?.slice(1).map(Number) ?? []
  if (index < 1 || index > total) throw new InvalidArgumentError('It must be I/N with I from 1 to N, such as 1/4.')
  return { index, total }
}

export function registerRun(program: Command): void {
  const resume = new Option('--resume [run]', 'finish a run that ended early (default: the last such)')
    .argParser(wholeNumber)
    .conflicts(['model', 'variant', 'case', 'tag', 'repeats', 'firstTurn', 'shard', 'replay'])
  const command = withRunFlags(program.command('run').description('run the cases, and show what differs'))
    .option('--variant <name...>', 'the wordings to run (default: base)')
    .option('--shard <i/n>', 'run one of N shares of the cases, for `callsheet merge`', shardOf)
    .addOption(resume)
    .option('--repeat-writes', 'with --resume: play unfinished trials again even where they already wrote')
  withRecordingFlags(withReportFlags(command)).action(async (dir: string, flags: RunCommandFlags) => {
    process.exitCode = await (await import('../run')).runCommand(dir, flags)
  })
}
