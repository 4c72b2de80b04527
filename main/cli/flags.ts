import { InvalidArgumentError, Option, type Command } from 'commander'
import { resolve } from 'node:path'
import { RECORDING_FILE } from '#shared/history/recording'
import type { ReportFormat } from '#shared/history/report-formats'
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
  replay?: string | true
  json?: boolean
}

export function wholeNumber(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('It must be a whole number from 1 up.')
  return Number(text)
}

export function integer(text: string): number {
  if (!/^-?\d{1,15}$/.test(text)) throw new InvalidArgumentError('It must be a whole number.')
  return Number(text)
}

export function withFolder(command: Command): Command {
  return command.argument('[dir]', 'the project’s folder', '.')
}

/** The flags of every command that runs cases. Each command says for itself what `--variant` means. */
export function withRunFlags(command: Command): Command {
  return withFolder(command)
    .option('--model <id...>', 'the models to ask (default: the project’s)')
    .option('--case <id...>', 'only these cases')
    .option('--tag <tag...>', 'only cases with one of these tags')
    .option('--repeats <n>', 'trials of each case', wholeNumber)
    .option('--concurrency <n>', 'trials under way at once', wholeNumber)
    .option('--first-turn', 'ask the model once, and run no tool')
    .option('--max-requests <n>', 'stop after this many requests to models', wholeNumber)
    .option('--json', 'print one JSON document')
}

export function toRunRequest(flags: RunFlags): RunRequest {
  const { model, variant, case: cases, tag, repeats, concurrency, firstTurn, maxRequests } = flags
  const replay = flags.replay && recordingPath(flags.replay)
  return { models: model, variants: variant, cases, tags: tag, repeats, concurrency, firstTurn, maxRequests, replay }
}

/** The files that a finished run can be written to. */
export type ReportFlags = Partial<Record<ReportFormat, string>> & { record?: string | true }

export function withReportFlags(command: Command): Command {
  return command
    .option('--junit <file>', 'write a JUnit report')
    .option('--markdown <file>', 'write a Markdown report')
    .option('--csv <file>', 'write a row for each trial')
}

export function withRecordFlag(command: Command): Command {
  return command.option('--record [file]', `keep the replies for --replay (default: the project’s ${RECORDING_FILE})`)
}

/** For commands that run cases for CI. */
export function withRecordingFlags(command: Command): Command {
  const replay = new Option('--replay [file]', 'take the replies from a recording, and send nothing')
  return withRecordFlag(command).addOption(replay.conflicts('record'))
}

/** From the project's folder. A file that the user names is found from the current one. */
export function recordingPath(flag: string | true): string {
  return flag === true ? RECORDING_FILE : resolve(flag)
}
