import { readFileSync } from 'node:fs'
import { z } from 'zod'
import type { ShardFile } from '#shared/api/history'
import { UserError } from '#shared/errors'
import { caseSchema } from '#shared/format/case'
import { allCases, casesById, type Project } from '#shared/format/project'
import { settingsSchema } from '#shared/format/settings'
import { toolSchema } from '#shared/format/tool'
import { textMap } from '#shared/format/values'
import { variantSchema } from '#shared/format/variant'
import { jsonEqual, own, parseJson } from '#shared/json'
import { casesOfShard, runRequestSchema, type RunOptions } from '#shared/runs/options'
import type { RunRecord, Snapshot } from '#shared/runs/record'
import { trialKey, trialKeySchema, type Trial } from '#shared/runs/trial'
import { describeSystemError } from '../system/files'
import type { History } from './history'

const shardSchema = z.object({
  version: z.literal(1),
  stopReason: z.string().nullable(),
  status: z.string(),
  planned: z.int(),
  options: runRequestSchema.required({ models: true, variants: true, repeats: true, concurrency: true, shard: true }),
  snapshot: z.object({
    now: z.string(),
    project: z.object({
      settings: settingsSchema,
      tools: z.record(z.string(), toolSchema),
      suites: z.record(z.string(), z.array(caseSchema)),
      variants: z.record(z.string(), variantSchema),
      sources: textMap,
      imports: z.record(z.string(), textMap).optional(),
    }),
  }),
  trials: z.array(
    trialKeySchema.extend({
      status: z.enum(['pass', 'fail', 'error', 'skipped']),
      message: z.string(),
      transcript: z.object({ turns: z.array(z.object({ calls: z.array(z.object({ name: z.string() })) })) }),
    }),
  ),
})

/** What `run --shard --json` prints. It holds its definitions, so that merging needs no checkout. */
interface Shard extends Pick<RunRecord, 'status' | 'stopReason' | 'planned'> {
  options: RunOptions & Required<Pick<RunOptions, 'shard'>>
  snapshot: Snapshot
  trials: Trial[]
}

/** Read one at a time, since all of them together may not fit in memory. */
export function* readShardFiles(paths: string[]): Generator<ShardFile> {
  for (const path of paths) {
    try {
      // Not a file of the project, so the limit on those does not hold.
      yield { name: path, text: new TextDecoder().decode(readFileSync(path)) }
    } catch (error) {
      throw new UserError(`Cannot read ${path}: ${describeSystemError(error)}.`)
    }
  }
}

/** Joins shards into one run of the history, and returns its ID. Nothing is kept unless they make up exactly one run. */
export function mergeShards(history: History, files: Iterable<ShardFile>, into?: Project): number {
  return history.transaction(() => {
    const seen = new Map<number, string>()
    const stopReasons: string[] = []
    let first: (Omit<Shard, 'trials'> & { name: string; runId: number }) | undefined
    let planned = 0
    for (const file of files) {
      const { name } = file
      const { trials, ...shard } = parseShard(file)
      if (into && !sharesAnything(shard.snapshot.project, into))
        throw new UserError(`${name} is of another project: none of its tools or cases is in this one.`)
      const { shard: place, ...asked } = shard.options
      const options = { ...asked, mergedFrom: place.total }
      first ??= { ...shard, name, runId: history.startRun({ kind: 'run', options, planned, snapshot: shard.snapshot }) }
      const difference = differenceBetween(first, shard)
      if (difference) throw new UserError(`${first.name} and ${name} are not shards of one run: ${difference}.`)
      if (seen.has(place.index))
        throw new UserError(`${seen.get(place.index)} and ${name} are both shard ${place.index}.`)
      seen.set(place.index, name)
      if (!holdsItsShare(shard, trials))
        throw new UserError(`${name} does not hold the trials that were dealt to shard ${place.index}.`)
      for (const trial of trials) history.addTrial(first.runId, storedPartOf(trial), [])
      planned += shard.planned
      if (shard.status !== 'finished')
        stopReasons.push(`Shard ${place.index}: ${shard.stopReason ?? 'It did not finish.'}`)
    }
    const { runId, options } = first!
    for (let index = 1; index <= options.shard.total; index++)
      if (!seen.has(index)) throw new UserError(`Shard ${index} of ${options.shard.total} is missing.`)
    return history.finishRun(runId, { stopReason: stopReasons.join(' ') || null, planned }).id
  })
}

function parseShard({ name, text }: ShardFile): Shard {
  const shard = parseJson(text)
  if (shardSchema.safeParse(shard).success) return shard as unknown as Shard
  throw new UserError(`${name} is not the whole output of \`callsheet run --shard I/N --json\`.`)
}

function differenceBetween(left: Omit<Shard, 'trials'>, right: Omit<Shard, 'trials'>): string | undefined {
  const asked = ({ models, variants, repeats, firstTurn }: RunOptions): unknown => [
    models,
    variants,
    repeats,
    firstTurn,
  ]
  if (left.options.shard.total !== right.options.shard.total) return 'they count different numbers of shards'
  if (!jsonEqual(asked(left.options), asked(right.options))) return 'they were run with different flags'
  return jsonEqual(left.snapshot.project, right.snapshot.project) ? undefined : 'their tools, cases or settings differ'
}

/** A file that a script has filtered or joined would miscount without a word. */
function holdsItsShare({ options, snapshot, status }: Omit<Shard, 'trials'>, trials: Trial[]): boolean {
  const { models, variants, repeats } = options
  const dealt = new Set(casesOfShard(allCases(snapshot.project), options.shard).map(({ id }) => id))
  const isDealt = ({ case: id, model, variant, repeat }: Trial): boolean =>
    dealt.has(id) && models.includes(model) && variants.includes(variant) && repeat >= 0 && repeat < repeats
  const share = dealt.size * models.length * variants.length * repeats
  return trials.every(isDealt) && (status !== 'finished' || new Set(trials.map(trialKey)).size === share)
}

function sharesAnything(theirs: Project, ours: Project): boolean {
  const ourCases = casesById(ours)
  return (
    Object.keys(theirs.tools).some((id) => own(ours.tools, id)) || allCases(theirs).some(({ id }) => ourCases.has(id))
  )
}

/** Leaves out the fields that the JSON derives from the transcript. */
function storedPartOf(trial: Trial): Trial {
  const { variant, model, repeat, status, cause, causes, message, transcript, firstTurn, requests, fingerprint } = trial
  return {
    case: trial.case,
    variant,
    model,
    repeat,
    status,
    cause,
    causes,
    message,
    transcript,
    firstTurn,
    requests,
    fingerprint,
  }
}
