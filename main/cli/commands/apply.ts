import { Option, type Command } from 'commander'
import { withFolder } from '../flags'
import { onProject } from '../with-engine'

export function registerApply(program: Command): void {
  const undo = new Option('--undo', 'take the last apply out of the source again')
  withFolder(program.command('apply').description('write the descriptions back into the linked sources'))
    .option('--variant <name>', 'this variant’s wording, on top of the edits made here')
    .option('--tool <id...>', 'only these tools')
    .option('--dry-run', 'write nothing, and print a patch for git apply')
    .addOption(undo.conflicts(['variant', 'tool', 'dryRun']))
    .option('--json', 'print one JSON document')
    .action(onProject(async () => (await import('../apply')).applyCommand))
}
