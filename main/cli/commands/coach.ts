import { InvalidArgumentError, Option, type Command } from 'commander'
import type { DraftKind } from '#shared/coach/request'
import { DEFAULT_DRAFT_COUNT, DEFAULT_MARGIN, DEFAULT_ROUNDS, DRAFT_KINDS } from '#shared/coach/defaults'
import { integer, wholeNumber, withFolder, withRunFlags, type RunFlags } from '../flags'
import { onProject } from '../with-engine'

export interface ToolFlags extends RunFlags {
  tool: string
  seed?: number
}

export interface AblateFlags extends ToolFlags {
  trim?: boolean
  margin?: number
}

export interface ImproveFlags extends ToolFlags {
  proposer?: string
  rounds?: number
  dryRun?: boolean
}

export interface DraftFlags {
  tool: string
  model?: string
  kind?: DraftKind[]
  count?: number
  json?: boolean
}

export interface AcceptFlags {
  run: number
  draft?: string[]
}

function margin(text: string): number {
  if (wholeNumber(text) > 50) throw new InvalidArgumentError('It must be at most 50 points.')
  return Number(text)
}

function withToolFlags(command: Command): Command {
  return withRunFlags(command)
    .requiredOption('--tool <id>', 'the tool whose wording is in question')
    .option('--seed <n>', 'sets the order and the split of the cases (default: 1)', integer)
}

export function registerCoach(program: Command): void {
  withToolFlags(program.command('ablate').description('find which sentences of a tool earn their tokens'))
    .option('--trim', 'save a variant without the sentences that can go, and compare it')
    .option('--margin <points>', `the loss of pass rate that counts as real (default: ${DEFAULT_MARGIN})`, margin)
    .action(onProject(async () => (await import('../coach/ablate')).ablateCommand))

  withToolFlags(program.command('improve').description('have a model reword a tool, and check it on held-out cases'))
    .option('--proposer <id>', 'the model that writes wordings (default: the one under test)')
    .option('--rounds <n>', `rounds of proposals (default: ${DEFAULT_ROUNDS})`, wholeNumber)
    .option('--dry-run', 'show the split and the budget, and send nothing')
    .action(onProject(async () => (await import('../coach/improve')).improveCommand))

  withFolder(program.command('draft').description('have a model draft more cases for a tool'))
    .requiredOption('--tool <id>', 'the tool to draft cases for')
    .option('--model <id>', 'the model that writes them (default: the project’s)')
    .addOption(new Option('--kind <kind...>', 'only these kinds').choices(DRAFT_KINDS))
    .option('--count <n>', `drafts of each kind (default: ${DEFAULT_DRAFT_COUNT})`, wholeNumber)
    .option('--json', 'print one JSON document')
    .action(onProject(async () => (await import('../coach/draft')).draftCommand))

  withFolder(program.command('accept').description('add drafted cases to the project'))
    .requiredOption('--run <n>', 'the run that `draft` named', wholeNumber)
    .option('--draft <id...>', 'only these drafts (default: all)')
    .action(onProject(async () => (await import('../coach/accept')).acceptCommand))
}
