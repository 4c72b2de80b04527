import type { Command } from 'commander'
import type { LintFlags } from '../lint'

export function registerLint(program: Command): void {
  program
    .command('lint')
    .description('check descriptions, schemas, cases and results, with no model')
    .argument('[dir]', 'the project’s folder', '.')
    .option('--tokens', 'estimate the tokens of each tool')
    .option('--fix', 'apply the quick fixes, then report what is left')
    .option('--no-hints', 'report only errors and warnings')
    .option('--json', 'print one JSON document')
    .action(async (dir: string, flags: LintFlags) => (await import('../lint')).lintCommand(dir, flags))
}
