import { InvalidArgumentError, Option, type Command } from 'commander'
import { DEFAULT_MARGIN, DEFAULT_ROUNDS, NO_PROPOSER } from '#shared/coach/defaults'
import { integer, wholeNumber, withRunFlags, type RunFlags } from '../flags'
import { onProject } from '../with-engine'

export interface CoachFlags extends RunFlags {
  seed?: number
}

export interface AblateFlags extends CoachFlags {
  tool: string
  trim?: boolean
  margin?: number
}

export interface ImproveFlags extends CoachFlags {
  tool?: string
  resume?: number | true
  proposer?: string
  rounds?: number
  dryRun?: boolean
}

function margin(text: string): number {
  if (wholeNumber(text) > 50) throw new InvalidArgumentError('It must be at most 50 points.')
  return Number(text)
}

function withCoachFlags(command: Command): Command {
  return withRunFlags(command).option('--seed <n>', 'sets the order and the split of the cases (default: 1)', integer)
}

export function registerCoach(program: Command): void {
  withCoachFlags(program.command('ablate').description('find which sentences of a tool earn their tokens'))
    .requiredOption('--tool <id>', 'the tool whose wording is in question')
    .option('--trim', 'save a variant without the sentences that can go, and compare it')
    .option('--margin <points>', `the loss of pass rate that counts as real (default: ${DEFAULT_MARGIN})`, margin)
    .action(onProject(async () => (await import('../coach/ablate')).ablateCommand))

  const resume = new Option('--resume [run]', 'finish one that ended early (default: the last such)')
    .argParser(wholeNumber)
    .conflicts(['tool', 'model', 'proposer', 'rounds', 'seed', 'case', 'tag', 'repeats', 'firstTurn', 'dryRun'])
  withCoachFlags(
    program.command('improve').description('find a wording that fails less, and judge it on held-out cases'),
  )
    .option('--tool <id>', 'only this tool (default: all, from the text with the most failures down)')
    .option(
      '--proposer <id>',
      `a model that writes wordings, or ${NO_PROPOSER} for rules alone (default: the one under test, if it can write)`,
    )
    .option('--rounds <n>', `rounds of new wordings (default: ${DEFAULT_ROUNDS})`, wholeNumber)
    .option('--dry-run', 'show the split, the budget and the time, and send nothing')
    .addOption(resume)
    .option('--repeat-writes', 'with --resume: play unfinished trials again even where they already wrote')
    .action(onProject(async () => (await import('../coach/improve')).improveCommand))
}
