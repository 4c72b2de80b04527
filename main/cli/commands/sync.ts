import { Option, type Command } from 'commander'
import { withFolder } from '../flags'
import { onProject } from '../with-engine'

export function registerSync(program: Command): void {
  const check = new Option('--check', 'save nothing, and exit with 1 on any difference')
  withFolder(program.command('sync').description('merge what the linked sources have changed into the project'))
    .addOption(check.conflicts(['keep', 'add', 'leaveOut', 'renamed', 'delete', 'unlink', 'link']))
    .addOption(new Option('--keep <side>', 'the side that wins a conflict').choices(['here', 'source']))
    .option('--tool <id...>', 'with --keep: only in these tools')
    .option('--add [name...]', 'add the source’s new tools (default: all)')
    .option('--leave-out [name...]', 'stop reporting new tools (default: all)')
    .option('--renamed <id=name...>', 'a tool that seems removed has this name now')
    .option('--delete <id...>', 'delete these tools, with the cases that expect them')
    .option('--unlink <id...>', 'keep these tools as the project’s own')
    .option('--link [id...]', 'link tools whose code already runs from your source (default: all)')
    .option('--force', 'run even the files that have not changed')
    .option('--json', 'print one JSON document')
    .action(onProject(async () => (await import('../sync')).syncCommand))
}
