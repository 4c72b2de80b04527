import { InvalidArgumentError, type Command } from 'commander'
import type { RunRequest } from '#shared/runs/options'

export interface RunFlags {
  model?: string[]
  variant?: string[]
  case?: string[]
  tag?: string[]
  repeats?: number
  concurrency?: number
  firstTurn?: boolean
  maxRequests?: number
  json?: boolean
}

export function wholeNumber(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('It must be a whole number from 1 up.')
  return Number(text)
}

/** The flags of every command that runs cases. Each command says for itself what `--variant` means. */
export function withRunFlags(command: Command): Command {
  return command
    .argument('[dir]', 'the project’s folder', '.')
    .option('--model <id...>', 'the models to ask (default: the project’s)')
    .option('--case <id...>', 'only these cases')
    .option('--tag <tag...>', 'only cases with one of these tags')
    .option('--repeats <n>', 'trials of each case', wholeNumber)
    .option('--concurrency <n>', 'trials under way at once', wholeNumber)
    .option('--first-turn', 'ask the model once, and run no tool')
    .option('--max-requests <n>', 'stop after this many requests to models', wholeNumber)
    .option('--json', 'print one JSON document')
}

export function toRunRequest({
  model,
  variant,
  case: cases,
  tag,
  repeats,
  concurrency,
  firstTurn,
  maxRequests,
}: RunFlags): RunRequest {
  return { models: model, variants: variant, cases, tags: tag, repeats, concurrency, firstTurn, maxRequests }
}
