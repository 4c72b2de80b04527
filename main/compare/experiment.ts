import { analyse } from '#shared/compare/analyse'
import type { Comparison, Contrast } from '#shared/compare/comparison'
import { Ledger } from '#shared/compare/ledger'
import { differenceOf, pairsOf } from '#shared/compare/pairs'
import { DEFAULT_SEED } from '#shared/compare/request'
import { comparableCases, unitsOf, type Unit } from '#shared/compare/units'
import type { Case } from '#shared/format/case'
import { liveKindOf } from '#shared/format/tool'
import { toJson } from '#shared/json-text'
import type { AppliedVariant } from '#shared/runs/applied-variant'
import { seededRandom, shuffled } from '#shared/runs/random'
import { callsOf } from '#shared/runs/transcript'
import type { Trial } from '#shared/runs/trial'
import { SequentialTest } from '#shared/statistics/sequential'
import type { Run } from '../runs/run'
import type { TrialSpec } from '../runs/trial'

interface CompareOptions {
  /** Some of the run's cases. All by default. */
  cases?: Case[]
  stopEarly?: boolean
}

/**
 * Compares wordings within a run that has started. It may be asked many times, of wordings made with `run.applied`, each under
 * a name of its own. No trial is run twice, so later rounds share the baseline's trials with earlier ones.
 */
export class Experiment {
  readonly ledger = new Ledger()
  #run: Run
  #seed: number
  #wroteWithoutReset = new Set<string>()
  #cases: Map<string, Case>

  constructor(run: Run, seed = DEFAULT_SEED) {
    this.#run = run
    this.#seed = seed
    this.#cases = new Map(run.cases.map((testCase) => [testCase.id, testCase]))
  }

  /** One comparison for each wording and each of the run's models, with `p` corrected for their number. */
  async compare(
    base: AppliedVariant,
    wordings: AppliedVariant[],
    { cases, stopEarly = false }: CompareOptions = {},
  ): Promise<Comparison[]> {
    const run = this.#run
    const comparable = comparableCases(run.project, run.options, cases ?? run.cases)
    const units = shuffled(unitsOf(comparable), seededRandom(this.#seed))
    const contrasts = wordings.flatMap((applied) =>
      run.options.models.map((model) => ({ base: base.variant, variant: applied.variant, model })),
    )
    const appliedByName = new Map([base, ...wordings].map((applied) => [applied.variant, applied]))

    let expected = run.progress.done
    for (const _ of this.#plan(units, appliedByName, () => contrasts)) expected++
    run.report({ planned: Math.max(run.progress.planned, expected) })
    const undecided = stopEarly ? this.#watch(units, contrasts) : (): Contrast[] => contrasts
    await run.execute(this.#plan(units, appliedByName, undecided), (trial) => {
      this.ledger.add(this.#cases.get(trial.case)!, trial)
      if (!run.project.settings.reset) this.#noteWrites(trial)
    })
    if (run.stopReason === null) run.report({ planned: run.progress.planned - (expected - run.progress.done) })

    const writers = [...this.#wroteWithoutReset].sort()
    return analyse(this.ledger, contrasts, units, stopEarly).map((comparison) => ({
      ...comparison,
      isRouted: appliedByName.get(comparison.variant)!.routing !== base.routing,
      ...(writers.length > 0 && { verdict: 'unclear', moreCases: null, wroteWithoutReset: writers }),
    }))
  }

  #noteWrites({ transcript }: Trial): void {
    for (const { write, tool } of callsOf(transcript))
      if (write === 'sent' && liveKindOf(this.#run.project.tools[tool!]!)) this.#wroteWithoutReset.add(tool!)
  }

  /** The wordings of a case come together and take turns to go first, so that a drifting endpoint favours none. */
  *#plan(units: Unit[], wordings: Map<string, AppliedVariant>, undecided: () => Contrast[]): Generator<TrialSpec> {
    const { models, repeats } = this.#run.options
    let turn = 0
    for (const testCase of units.flat()) {
      const open = undecided()
      for (const model of models) {
        const names = open
          .filter((contrast) => contrast.model === model)
          .flatMap(({ base, variant }) => [base, variant])
        const due = [...new Set(names)].filter((name) => this.ledger.cell(model, name, testCase.id).trials === 0)
        for (let repeat = 0; repeat < repeats; repeat++) {
          const toolOrderSeed = toJson([this.#seed, testCase.id, repeat])
          for (const index of due.keys()) {
            const applied = wordings.get(due[(index + turn + repeat) % due.length]!)!
            yield { testCase, applied, model, repeat, toolOrderSeed }
          }
        }
      }
      turn++
    }
  }

  /**
   * Makes the function that tells which contrasts still need trials. The test takes units in their planned order, not
   * as they finish: failures may well finish sooner than passes.
   */
  #watch(units: Unit[], contrasts: Contrast[]): () => Contrast[] {
    const test = new SequentialTest(contrasts.length)
    const undecided = (): Contrast[] => contrasts.filter((_, index) => !test.isDecided(index))
    const isComplete = (unit: Unit): boolean =>
      undecided()
        .flatMap((contrast) => pairsOf(this.ledger, contrast, unit))
        .every(({ base, variant }) => Math.min(base.trials, variant.trials) === this.#run.options.repeats)
    let next = 0
    return () => {
      for (; next < units.length && isComplete(units[next]!); next++) {
        test.add(contrasts.map((contrast) => differenceOf(pairsOf(this.ledger, contrast, units[next]!))))
      }
      return undecided()
    }
  }
}
