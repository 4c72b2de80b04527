/** Where a recording goes, in the project's folder, unless another file is named. */
export const RECORDING_FILE = 'recordings.jsonl'

/** The message of a trial that could not be replayed. With no `change`, it was not recorded at all. */
export function describeUnplayable(change: string | undefined): string {
  return change ? `The recording is stale: ${change}.` : 'This trial was never recorded.'
}
