import { asText } from '#shared/json'
import { toJson } from '#shared/json-text'
import { callsOf, repairsOf, usageOf } from '#shared/runs/transcript'
import type { Trial } from '#shared/runs/trial'
import type { StoredRun } from '../history/stored-run'
import { plain, write } from './terminal'

const CHUNK_LENGTH = 64 * 1024

/** One trial to a line, straight from the history, so that a long run need not fit in memory. */
export async function printRunJson(run: StoredRun): Promise<void> {
  const { id, status, stopReason, planned, options, summary } = run.record
  // A shard also carries all that `callsheet merge` needs to make a run of it.
  const forMerge = options.shard && { options, snapshot: run.snapshot }
  const head = toJson({ version: 1, run: id, status, stopReason, planned, summary, ...forMerge })
  let chunk = `${head.slice(0, -1)},"trials":[`
  let separator = '\n'
  for (const trial of run.trials()) {
    chunk += separator + toJson({ ...publicFieldsOf(trial), ...(forMerge && trial) })
    separator = ',\n'
    if (chunk.length < CHUNK_LENGTH) continue
    await write(plain(chunk))
    chunk = ''
  }
  await write(plain(`${chunk}\n]}\n`))
}

function publicFieldsOf({ transcript, fingerprint: _fingerprint, ...trial }: Trial): object {
  const calls = callsOf(transcript).map(({ turn, name, tool, args, result, error = null }) => ({
    turn,
    name,
    tool,
    args,
    result: result === undefined ? null : asText(result),
    value: result ?? null,
    error,
  }))
  const repairs = repairsOf(transcript)
  return { ...trial, answer: transcript.answer, calls, repairs, usage: usageOf(transcript) }
}
