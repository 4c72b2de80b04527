import type { Command } from 'commander'
import { integer, withRecordingFlags, withReportFlags, withRunFlags, type ReportFlags, type RunFlags } from '../flags'

export interface CompareFlags extends RunFlags, ReportFlags {
  stopEarly?: boolean
  seed?: number
  against?: string
}

export function registerCompare(program: Command): void {
  const command = withRunFlags(
    program.command('compare').description('A/B test wordings against the project as written'),
  )
    .option('--variant <name...>', 'the wordings to hold against base')
    .option('--against <ref>', 'hold the working tree’s definitions against those at this git ref')
    .option('--stop-early', 'stop as soon as the verdict is certain enough')
    .option('--seed <n>', 'sets the order of the cases and of the tools (default: 1)', integer)
  withRecordingFlags(withReportFlags(command)).action(async (dir: string, flags: CompareFlags) => {
    process.exitCode = await (await import('../run')).compareCommand(dir, flags)
  })
}
