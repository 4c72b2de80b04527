import { analyse } from '#shared/compare/analyse'
import { ordersOf, stageSize } from '#shared/compare/blocks'
import type { Comparison, Contrast } from '#shared/compare/comparison'
import { Ledger } from '#shared/compare/ledger'
import { differenceOf, pairsOf } from '#shared/compare/pairs'
import { DEFAULT_SEED } from '#shared/compare/request'
import { comparableCases, unitsOf, type Unit } from '#shared/compare/units'
import type { Case } from '#shared/format/case'
import { liveKindOf } from '#shared/format/tool'
import { toJson } from '#shared/json-text'
import { chunks } from '#shared/maps'
import { sum } from '#shared/numbers'
import type { AppliedVariant } from '#shared/runs/applied-variant'
import { seededRandom, shuffled } from '#shared/runs/random'
import { callsOf } from '#shared/runs/transcript'
import type { Trial } from '#shared/runs/trial'
import { SequentialTest } from '#shared/statistics/sequential'
import { failureOfTrial } from '../history/failure'
import type { Run } from '../runs/run'
import type { TrialSpec } from '../runs/trial'
import { wavesOf, type Wave } from './schedule'

interface CompareOptions {
  /** Some of the run's cases. All by default. */
  cases?: Case[]
  stopEarly?: boolean
}

/**
 * Compares wordings within a run that has started, each made with `run.applyVariant` under a name of its own. Asked again of
 * the same cases, it runs no trial twice, so later rounds share the baseline's trials with earlier ones.
 */
export class Experiment {
  readonly ledger = new Ledger()
  #run: Run
  #seed: number
  #wroteWithoutReset = new Set<string>()
  #cases: Map<string, Case>
  #orders: string[][]

  constructor(run: Run, seed = DEFAULT_SEED) {
    this.#run = run
    this.#seed = seed
    this.#orders = ordersOf(Object.keys(run.project.tools), seed)
    this.#cases = new Map(run.cases.map((testCase) => [testCase.id, testCase]))
  }

  /** The tools that have changed outside state with no `reset`. */
  get writers(): string[] {
    return [...this.#wroteWithoutReset].sort()
  }

  /** Plays these trials into the ledger. */
  play(specs: TrialSpec[]): Promise<void> {
    const byName = new Map(specs.map(({ applied }) => [applied.variant, applied]))
    return this.#run.execute(specs, (trial) => this.#add(trial, byName.get(trial.variant)!))
  }

  /** The trial with its tools in this block's order. */
  inBlock(spec: TrialSpec, block: number): TrialSpec {
    const order = this.#orders[block] ?? []
    // A case that lists its tools has its own order for the project's.
    const arrange: TrialSpec['arrange'] = (tools) =>
      block === 0 ? tools : tools.toSorted((left, right) => order.indexOf(left.id) - order.indexOf(right.id))
    return { ...spec, block, arrange }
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
    const plan = (stage: Unit[], open: Contrast[], index: number): Wave[] =>
      wavesOf(stage, this.#dueWordings(stage, open, appliedByName), run.options.repeats, index)

    const whole = plan(units, contrasts, 0)
    const expected = run.progress.done + sum(whole.map((wave) => wave.length))
    run.report({ planned: Math.max(run.progress.planned, expected) })
    // What was recorded or begun before there were blocks looked after every unit, and has no trials past its verdict.
    const hasNoBlocks = whole.flat().some((spec) => this.#earlierBlock(spec) === null)
    // Where the cap will cut it short, stages give every order its share of what is run.
    const isStaged = stopEarly || expected > (run.options.maxRequests ?? Infinity)
    const size = !isStaged ? Math.max(1, units.length) : hasNoBlocks ? 1 : stageSize(units.length, run.options.repeats)
    const test = new SequentialTest(contrasts.length)
    for (const [index, stage] of chunks(units, size).entries()) {
      const open = contrasts.filter((_, contrast) => !test.isDecided(contrast))
      for (const wave of plan(stage, open, index)) {
        if (run.stopReason !== null) break
        await this.play(wave.map((spec) => this.#withOrder(spec, base, hasNoBlocks)))
      }
      if (stopEarly)
        test.add(stage.map((unit) => contrasts.map((contrast) => differenceOf(pairsOf(this.ledger, contrast, unit)))))
    }
    if (run.stopReason === null) run.report({ planned: run.progress.planned - (expected - run.progress.done) })

    const { writers } = this
    const isLopsided = run.stopReason !== null && this.#orders[0]!.length > 1 && !hasNoBlocks
    return analyse(this.ledger, contrasts, units, stopEarly, size).map((comparison) => ({
      ...comparison,
      isRouted: appliedByName.get(comparison.variant)!.routing !== base.routing,
      ...(isLopsided && comparison.spared === 0 && { isLopsided }),
      ...(writers.length > 0 && { verdict: 'unclear', moreCases: null, wroteWithoutReset: writers }),
    }))
  }

  /** For each model, the wordings of its open contrasts that have not met these units yet. */
  #dueWordings(units: Unit[], open: Contrast[], byName: Map<string, AppliedVariant>): Map<string, AppliedVariant[]> {
    const dueOn = (model: string): AppliedVariant[] => {
      const names = open.filter((contrast) => contrast.model === model).flatMap(({ base, variant }) => [base, variant])
      return [...new Set(names)]
        .filter((name) => units.flat().some(({ id }) => this.ledger.cell(model, name, id).trials === 0))
        .map((name) => byName.get(name)!)
    }
    return new Map(this.#run.options.models.map((model) => [model, dueOn(model)]))
  }

  /** Undefined where the trial is neither recorded nor kept for resuming, and null where it is, but in no block. */
  #earlierBlock({ testCase, applied, model, repeat }: TrialSpec): number | null | undefined {
    const earlier = this.#run.earlierTrial({ case: testCase.id, variant: applied.variant, model, repeat })
    return earlier && (earlier.block ?? null)
  }

  /** A case stays in the block that its base was recorded in, so that a replay of other cases than were recorded still fits. */
  #withOrder(spec: TrialSpec, base: AppliedVariant, hasNoBlocks: boolean): TrialSpec {
    const block = this.#earlierBlock({ ...spec, applied: base }) ?? (hasNoBlocks ? undefined : spec.block)
    if (block !== undefined) return this.inBlock(spec, block)
    const seed = toJson([this.#seed, spec.testCase.id, spec.repeat])
    return { ...spec, block, arrange: (tools) => shuffled(tools, seededRandom(seed)) }
  }

  #add(trial: Trial, applied: AppliedVariant): void {
    const testCase = this.#cases.get(trial.case)!
    this.ledger.add(testCase, trial, failureOfTrial(testCase, applied, trial))
    if (!this.#run.project.settings.reset) this.#noteWrites(trial)
  }

  #noteWrites({ transcript }: Trial): void {
    for (const { write, tool } of callsOf(transcript))
      if (write === 'sent' && liveKindOf(this.#run.project.tools[tool!]!)) this.#wroteWithoutReset.add(tool!)
  }
}
