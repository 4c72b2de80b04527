import type { Command } from 'commander'
import { withRunFlags, type RunFlags } from '../flags'

export function registerRun(program: Command): void {
  withRunFlags(program.command('run').description('run the cases, and show what differs'))
    .option('--variant <name...>', 'the wordings to run (default: base)')
    .action(async (dir: string, flags: RunFlags) => {
      process.exitCode = await (await import('../run')).runCommand(dir, flags)
    })
}
