/** Where a recording goes, in the project's folder, unless another file is named. */
export const RECORDING_FILE = 'recordings.jsonl'

const STALE = 'The recording is stale'
const MISSING = 'This trial was never recorded.'

/** The message of a trial that could not be replayed. With no `change`, it had no take at all. */
export function describeUnplayable(change: string | undefined): string {
  return change ? `${STALE}: ${change}.` : MISSING
}

export function isUnplayable(message: string): boolean {
  return message === MISSING || message.startsWith(STALE)
}
