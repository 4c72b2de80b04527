// The JSON documents that the command line prints and the library returns.
import type { Comparison } from '#shared/compare/comparison'
import { headline } from '#shared/compare/phrases'
import type { CompareReport } from '#shared/compare/report'
import { asText, type Json } from '#shared/json'
import type { RunRecord } from '#shared/runs/record'
import { callsOf, repairsOf, usageOf, type ToolCall, type Usage } from '#shared/runs/transcript'
import type { Trial } from '#shared/runs/trial'
import type { RunResult } from './run-result'

type RunFields = { run: number } & Pick<RunRecord, 'status' | 'stopReason' | 'summary'>

export interface CallDocument extends Pick<ToolCall, 'turn' | 'name' | 'tool' | 'args'> {
  /** The text that the model got. */
  result: string | null
  /** What the body returned. */
  value: Json
  error: string | null
}

export interface TrialDocument extends Omit<Trial, 'transcript' | 'fingerprint'> {
  answer: string | null
  calls: CallDocument[]
  repairs: string[]
  usage: Usage
}

export interface RunDocument extends RunFields {
  version: 1
  planned: number
  trials: TrialDocument[]
}

export interface CompareDocument extends CompareReport, RunFields {
  comparisons: (Comparison & { headline: string })[]
}

/** Its trials come straight from the history, so that a long run need not fit in memory. */
export function runDocument(run: RunResult): Omit<RunDocument, 'trials'> & { trials: Iterable<TrialDocument> } {
  const { id, status, stopReason, planned, options, summary } = run.record
  // A shard also carries all that `callsheet merge` needs to make a run of it.
  const forMerge = options.shard && { options, snapshot: run.snapshot }
  function* trials(): Generator<TrialDocument> {
    for (const trial of run.trials()) yield { ...trialDocument(trial), ...(forMerge && trial) }
  }
  return { version: 1, run: id, status, stopReason, planned, summary, ...forMerge, trials: trials() }
}

function trialDocument({ transcript, fingerprint: _fingerprint, ...trial }: Trial): TrialDocument {
  const calls = callsOf(transcript).map(({ turn, name, tool, args, result, error = null }) => ({
    turn,
    name,
    tool,
    args,
    result: result === undefined ? null : asText(result),
    value: result ?? null,
    error,
  }))
  return { ...trial, answer: transcript.answer, calls, repairs: repairsOf(transcript), usage: usageOf(transcript) }
}

export function compareDocument(run: RunResult): CompareDocument {
  const { id, status, stopReason, summary } = run.record
  const report = run.comparison()
  const comparisons = report.comparisons.map((comparison) => ({ headline: headline(comparison), ...comparison }))
  return { ...report, run: id, status, stopReason, summary, comparisons }
}
