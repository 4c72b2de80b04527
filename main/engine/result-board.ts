import type { CaseResult, JudgedTrial, ResultChanges } from '#shared/api/runs'
import { FixCounter, textsOf, type Failure, type FixList } from '#shared/fix-first/fix-list'
import type { Case } from '#shared/format/case'
import { casesById, type Project } from '#shared/format/project'
import { BASE_VARIANT } from '#shared/format/variant'
import { jsonEqual } from '#shared/json'
import { toJson } from '#shared/json-text'
import type { Cause } from '#shared/runs/causes'
import type { Verdict } from '#shared/judge/verdict'
import { entryOf, memoize } from '#shared/maps'
import { applyVariant, type AppliedVariant } from '#shared/runs/applied-variant'
import { callsOf } from '#shared/runs/transcript'
import { caseStatus, summarize, type Trial } from '#shared/runs/trial'
import { cursorAt, propertiesOf } from '#shared/schema/navigate'
import { failureIn } from '../history/failure'
import { caseDigest, fingerprinter } from '../history/fingerprint'
import { verdictOf } from '../history/verdict'
import { STRETCH_MS } from '../system/pacing'
import type { Workspace } from '../workspace/workspace'

/** The window's work on a batch grows with the results that it holds, so batches of a large run come less often. */
const BATCH_MS = 80
const LARGE_BATCH_MS = 400
const LARGE = 300

/** Every edit has all results checked for staleness, and leaves most cases as they were. */
const knownDigest = memoize(caseDigest)

interface Entry {
  runId: number
  /** In order of repeat, whichever ended first, so that they compare equal to the history's. */
  trials: Trial[]
  /** The verdicts, and the case by which they were reached. */
  judged?: { testCase: Case; verdicts: (Pick<Verdict, 'status' | 'cause'> & { failure?: Failure })[] }
  shown?: CaseResult
  /** Whether the result that this run replaced was a pass. */
  hadPassed?: boolean
}

interface View {
  project: Project
  applied: AppliedVariant
  cases: Map<string, Case>
  fingerprinters: Map<string, (testCase: Case) => string>
}

/** The latest trials of each case and model, kept judged by the project as it is edited. */
export class ResultBoard {
  #workspace: Workspace
  #announce: (changes: ResultChanges) => void
  #entries: Map<string, Entry> | undefined
  #dirty = new Set<Entry>()
  #changes: ResultChanges = { changed: [], removed: [] }
  #timer: NodeJS.Timeout | undefined
  #lastView: View | undefined

  constructor(workspace: Workspace, announce: (changes: ResultChanges) => void) {
    this.#workspace = workspace
    this.#announce = announce
  }

  list(): CaseResult[] {
    return [...this.#load().values()].flatMap((entry) => (entry.shown = this.#resultOf(entry)) ?? [])
  }

  fixList(model: string): FixList {
    const counter = new FixCounter()
    for (const { shown, judged } of this.#load().values())
      if (shown?.model === model) for (const { failure } of judged?.verdicts ?? []) counter.add(failure)
    return counter.list()
  }

  trials(caseId: string, model: string): JudgedTrial[] {
    const { applied, cases } = this.#view
    const entry = this.#load().get(toJson([caseId, model]))
    const testCase = cases.get(caseId)
    if (!entry?.shown || !testCase) return []
    return entry.trials.map((trial) => ({ runId: entry.runId, trial, verdict: verdictOf(testCase, applied, trial) }))
  }

  add(runId: number, trial: Trial): void {
    if (trial.variant !== BASE_VARIANT) return
    this.#dirty.add(store(this.#load(), runId, trial))
    this.#timer ??= setTimeout(() => this.flush(), this.#load().size < LARGE ? BATCH_MS : LARGE_BATCH_MS)
  }

  /** To be called when the project has changed. */
  review(): void {
    for (const entry of this.#entries?.values() ?? []) this.#dirty.add(entry)
    this.flush(STRETCH_MS)
  }

  /** To be called when the history has changed other than through `add`. */
  reload(): void {
    const earlier = this.#entries
    if (!earlier) return
    this.flush()
    this.#entries = undefined
    const entries = this.#load()
    for (const [key, entry] of entries) {
      const known = earlier.get(key)
      if (known?.runId === entry.runId && jsonEqual(known.trials, entry.trials)) entries.set(key, known)
      else this.#dirty.add(entry)
    }
    const removed = [...earlier].flatMap(([key, { shown }]) => (shown && !entries.has(key) ? shown : []))
    if (removed.length > 0) this.#announce({ changed: [], removed })
    this.flush()
  }

  /** Announces what changed. What is not done within `budgetMs` follows after a pause. */
  flush(budgetMs = Infinity): void {
    const deadline = performance.now() + budgetMs
    clearTimeout(this.#timer)
    this.#timer = undefined
    const changes = this.#changes
    for (const entry of this.#dirty) {
      const previous = entry.judged
      const result = this.#resultOf(entry)
      // A new verdict is announced even where its summary is the same, since its diff may not be.
      if (result && (entry.judged !== previous || !jsonEqual(result, entry.shown))) changes.changed.push(result)
      if (!result && entry.shown) changes.removed.push(entry.shown)
      entry.shown = result
      this.#dirty.delete(entry)
      if (performance.now() > deadline) break
    }
    if (this.#dirty.size > 0) this.#timer = setTimeout(() => this.flush(budgetMs), budgetMs)
    else if (changes.changed.length + changes.removed.length > 0) {
      this.#changes = { changed: [], removed: [] }
      this.#announce(changes)
    }
  }

  #load(): Map<string, Entry> {
    if (this.#entries) return this.#entries
    const entries = new Map<string, Entry>()
    for (const { runId, trial } of this.#workspace.history.latestTrials()) store(entries, runId, trial)
    return (this.#entries = entries)
  }

  get #view(): View {
    const { project } = this.#workspace
    if (this.#lastView?.project === project) return this.#lastView
    const cases = casesById(project)
    return (this.#lastView = {
      project,
      applied: applyVariant(project, BASE_VARIANT),
      cases,
      fingerprinters: new Map(),
    })
  }

  #resultOf(entry: Entry): CaseResult | undefined {
    const { project, applied, cases, fingerprinters } = this.#view
    const { case: id, model, fingerprint } = entry.trials[0]!
    const testCase = cases.get(id)
    // Calls of a tool that has since been renamed or deleted cannot be judged fairly.
    const isOrphan = entry.trials.some(({ transcript }) =>
      callsOf(transcript).some(({ tool }) => tool && !applied.toolsById.has(tool)),
    )
    if (!testCase || isOrphan) return undefined
    if (entry.judged?.testCase !== testCase) {
      entry.judged = {
        testCase,
        verdicts: entry.trials.map((trial) => {
          const verdict = verdictOf(testCase, applied, trial)
          return { status: verdict.status, cause: verdict.cause, failure: failureIn(testCase, applied, verdict) }
        }),
      }
    }

    const summary = summarize(entry.judged.verdicts)
    const cause = commonest(entry.judged.verdicts.flatMap((verdict) => verdict.cause ?? []))
    const isStale =
      entryOf(fingerprinters, model, () => fingerprinter(project, applied, model, knownDigest))(testCase) !==
      fingerprint
    // A pass is cleared, not failed, where a parameter that it used has since been renamed or deleted.
    const { verdicts } = entry.judged
    const isOutdated = (trial: Trial, index: number): boolean =>
      trial.status === 'pass' && verdicts[index]!.status === 'fail' && usesUnknownParameter(trial, applied)
    if (isStale && entry.trials.some(isOutdated)) return undefined
    const status = caseStatus(summary, testCase.minPassRate)
    const isNewFailure = status === 'fail' && entry.hadPassed === true
    const texts = textsOf(verdicts.map(({ failure }) => failure))
    return { case: id, model, status, cause, texts, summary, isStale, isNewFailure }
  }
}

function usesUnknownParameter({ transcript }: Trial, applied: AppliedVariant): boolean {
  return callsOf(transcript).some(({ tool, args }) => {
    const known = new Map(propertiesOf(cursorAt(applied.toolsById.get(tool ?? '')?.tool.parameters ?? {})))
    return Object.keys(args).some((key) => !known.has(key))
  })
}

function store(entries: Map<string, Entry>, runId: number, trial: Trial): Entry {
  const key = toJson([trial.case, trial.model])
  const entry = entries.get(key) ?? { runId, trials: [] }
  if (entry.runId !== runId) entry.hadPassed = entry.shown?.status === 'pass'
  const others = entry.runId === runId ? entry.trials.filter(({ repeat }) => repeat !== trial.repeat) : []
  const trials = [...others, trial].sort((left, right) => left.repeat - right.repeat)
  entries.set(key, Object.assign(entry, { runId, trials, judged: undefined }))
  return entry
}

function commonest(causes: Cause[]): Cause | null {
  const times = (cause: Cause): number => causes.filter((other) => other === cause).length
  return [...new Set(causes)].sort((left, right) => times(right) - times(left))[0] ?? null
}
