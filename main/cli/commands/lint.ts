import type { Command } from 'commander'
import { withFolder } from '../flags'
import { onProject } from '../with-engine'

export function registerLint(program: Command): void {
  withFolder(program.command('lint').description('check descriptions, schemas, cases and results, with no model'))
    .option('--tokens', 'estimate the tokens of each tool')
    .option('--fix', 'apply the quick fixes, then report what is left')
    .option('--no-hints', 'report only errors and warnings')
    .option('--json', 'print one JSON document')
    .action(onProject(async () => (await import('../lint')).lintCommand))
}
