import { blamesOf, type Blame } from '#shared/coach/blame'
import { describeTime, type SearchPlan } from '#shared/coach/improve-plan'
import type { Change } from '#shared/coach/improvement'
import { variantWith } from '#shared/coach/wording'
import { analyse } from '#shared/compare/analyse'
import type { Comparison } from '#shared/compare/comparison'
import type { Cell } from '#shared/compare/ledger'
import { describeWrites } from '#shared/compare/phrases'
import { unitsOf } from '#shared/compare/units'
import { expectedTools, type Case } from '#shared/format/case'
import { BASE_VARIANT, type Variant } from '#shared/format/variant'
import { jsonEqual } from '#shared/json'
import { uniqueName } from '#shared/names'
import type { AppliedVariant } from '#shared/runs/applied-variant'
import { passRate } from '#shared/runs/trial'
import type { Experiment } from '../compare/experiment'
import type { Run } from '../runs/run'

/** With fewer trials than this, their speed says little. */
export const TRIALS_TO_TIME = 6

/**
 * Plays wordings on the working cases. Half of each tool's cases get the tools in the project's order, and half get them
 * backwards: one order alone has faults of its own, and each further one is a prompt more to read.
 */
export class WorkingSet {
  /** The requests that trials have taken, over those that they were expected to. */
  overrun = 1
  #variants: Map<string, Variant>
  #startedAt = performance.now()
  #played = 0
  #blocks: Case[][]

  constructor(
    private readonly run: Run,
    private readonly experiment: Experiment,
    private readonly plan: SearchPlan,
  ) {
    this.#variants = new Map(Object.entries(run.snapshot.project.variants))
    const toolOf = (testCase: Case): string => expectedTools(testCase)[0] ?? ''
    const byTool = plan.working.toSorted(
      (left, right) => Number(toolOf(left) > toolOf(right)) - Number(toolOf(left) < toolOf(right)),
    )
    this.#blocks = [0, 1].map((block) => byTool.filter((_, index) => index % 2 === block))
  }

  /** A name stands for one wording for good, so a resumed run finds its trials, and never those of another. */
  wordingOf(changes: Change[]): AppliedVariant {
    const { tools } = this.run.project
    const ids = Object.keys(tools).filter((id) => changes.some(({ tool }) => tool === id))
    const overlays = ids.map((id) => {
      const texts = changes.filter(({ tool }) => tool === id).map(({ path, text }) => [path, text] as const)
      return variantWith(id, tools[id]!, Object.fromEntries(texts)).tools
    })
    const variant: Variant = { tools: Object.assign({}, ...overlays) as Variant['tools'] }
    const [known] = [...this.#variants].find(([, other]) => jsonEqual(other, variant)) ?? []
    const name = known ?? uniqueName(`wording-${this.#variants.size}`, this.#variants.keys())
    this.#variants.set(name, variant)
    return this.run.applyVariant(name, variant)
  }

  get base(): AppliedVariant {
    return this.run.wordings[0]!
  }

  /** Plays the cases that this wording has not met yet. */
  async play(applied: AppliedVariant, cases: Case[]): Promise<void> {
    const { run, experiment } = this
    const { model, options, working, passes } = this.plan
    const fresh = cases.filter((testCase) => this.#cell(applied, testCase).trials === 0)
    const specs = fresh.flatMap((testCase) =>
      Array.from({ length: options.repeats }, (_, repeat) => ({ testCase, applied, model, repeat })),
    )
    const before = run.requests
    this.#played += specs.filter(
      ({ testCase, repeat }) => !run.earlierTrial({ case: testCase.id, variant: applied.variant, model, repeat }),
    ).length
    for (const [block, members] of this.#blocks.entries()) {
      const due = specs
        .filter(({ testCase }) => members.includes(testCase))
        .map((spec) => experiment.inBlock(spec, block))
      const isCached = members.some((testCase) => this.#cell(applied, testCase).trials > 0)
      // A server keeps a prompt only once it has read it, so one trial goes ahead of the rest.
      for (const wave of isCached ? [due] : [due.slice(0, 1), due.slice(1)]) await experiment.play(wave)
    }
    if (fresh.length > working.length / 2)
      this.overrun = Math.max(this.overrun, ((run.requests - before) * working.length) / fresh.length / passes.working)
    // Whatever it found from here on would be paid for, and prove nothing.
    if (experiment.writers.length > 0) run.halt(describeWrites(experiment.writers))
  }

  /** Undefined where the case was not played under this wording, or got no usable reply. */
  blames(applied: AppliedVariant, testCase: Case): Blame[] | undefined {
    const cell = this.#cell(applied, testCase)
    return passRate(cell) === undefined ? undefined : blamesOf(testCase, cell, this.run.project.tools)
  }

  /** The wording against the project as written, on those of these cases that it has met. */
  compare({ variant }: AppliedVariant, cases: Case[]): Comparison {
    const contrast = { base: BASE_VARIANT, variant, model: this.plan.model }
    return analyse(this.experiment.ledger, [contrast], unitsOf(cases), false)[0]!
  }

  /** Tells what is under way, and how long the rest will take. */
  announce(stage: string, trialsLeft: number): void {
    const measured = (performance.now() - this.#startedAt) / this.#played
    const msPerTrial = this.#played >= TRIALS_TO_TIME ? measured : this.plan.msPerTrial
    const time = msPerTrial === undefined ? '' : ` (${describeTime(trialsLeft * msPerTrial)} left)`
    this.run.report({ stage: stage + time, planned: this.run.progress.done + trialsLeft })
  }

  #cell({ variant }: AppliedVariant, { id }: Case): Cell {
    return this.experiment.ledger.cell(this.plan.model, variant, id)
  }
}
