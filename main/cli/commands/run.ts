import { InvalidArgumentError, Option, type Command } from 'commander'
import type { RunRequest } from '#shared/runs/options'
import {
  integer,
  wholeNumber,
  withRecordingFlags,
  withReportFlags,
  withRunFlags,
  type ReportFlags,
  type RunFlags,
} from '../flags'
import { onProject } from '../with-engine'

export interface RunCommandFlags extends RunFlags, ReportFlags {
  shard?: RunRequest['shard']
  resume?: number | true
  repeatWrites?: boolean
}

export interface CompareFlags extends RunFlags, ReportFlags {
  stopEarly?: boolean
  seed?: number
  against?: string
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
  withRecordingFlags(withReportFlags(command)).action(onProject(async () => (await import('../run')).runCommand))
}

export function registerCompare(program: Command): void {
  const command = withRunFlags(
    program.command('compare').description('A/B test wordings against the project as written'),
  )
    .option('--variant <name...>', 'the wordings to hold against base')
    .option('--against <ref>', 'hold the working tree’s definitions against those at this git ref')
    .option('--stop-early', 'stop as soon as the verdict is certain enough')
    .option('--seed <n>', 'sets the order of the cases and of the tools (default: 1)', integer)
  withRecordingFlags(withReportFlags(command)).action(onProject(async () => (await import('../run')).compareCommand))
}
