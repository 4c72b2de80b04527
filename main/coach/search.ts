import type { Blame } from '#shared/coach/blame'
import {
  expectedTrials,
  REQUESTS_PER_PROPOSAL,
  stepsOf,
  withHeadroom,
  type SearchPlan,
} from '#shared/coach/improve-plan'
import type { Candidate } from '#shared/coach/improvement'
import type { Subject } from '#shared/coach/rules/subject'
import type { Comparison } from '#shared/compare/comparison'
import { withError } from '#shared/compare/phrases'
import { describePlace } from '#shared/fix-first/phrases'
import { mapExpectations, type Case, type Expectation } from '#shared/format/case'
import type { Json } from '#shared/json'
import { atTime } from '#shared/matchers/now'
import { sum } from '#shared/numbers'
import type { AppliedVariant } from '#shared/runs/applied-variant'
import { seededRandom, shuffled } from '#shared/runs/random'
import { count } from '#shared/text'
import { EndpointError } from '../models/endpoint-error'
import { CapReached, type Run } from '../runs/run'
import { lastCheck } from './last-check'
import type { Proposer } from './proposer'
import { Race, type Standing } from './race'
import { changesOf, Texts, type Offer, type Rewording } from './texts'
import { TRIALS_TO_TIME, type WorkingSet } from './working-set'

/** Works down the texts that the working failures point to, and keeps each new one that helps. */
export class Search {
  readonly candidates: Candidate[] = []
  /** All that was kept, once it has beaten the project as written. */
  best: { candidate: Candidate; applied: AppliedVariant } | undefined
  baseRate = 0
  hasFailures = false
  #cases: Case[]
  #texts: Texts
  #standing: Standing = new Map()
  /** The last wording that the endpoint mostly refused, while no other has been judged. */
  #refused: Comparison | false | undefined

  constructor(
    private readonly run: Run,
    private readonly workingSet: WorkingSet,
    private readonly plan: SearchPlan,
    private readonly proposer: Proposer | undefined,
    private readonly onProposal: () => void,
  ) {
    this.#cases = shuffled(plan.working, seededRandom(plan.seed))
    const timedCases = this.#cases.map((testCase) =>
      mapExpectations(testCase, (expectation) => atTime(expectation as Json, testCase.now ?? run.now) as Expectation),
    )
    this.#texts = new Texts(run.project, timedCases)
  }

  /** Resolves with the reason for ending, as a sentence. */
  async complete(): Promise<string> {
    await this.#runAsWritten()
    const ending = await this.#playRounds()
    // "Nothing better found" would be a claim about wordings that were never judged.
    if (this.#refused) this.run.halt(withError('No candidate got enough usable replies.', this.#refused))
    if (!this.run.stopReason) await this.#checkWhole()
    return this.run.stopReason ?? ending
  }

  async #runAsWritten(): Promise<void> {
    const { run, workingSet, plan } = this
    const { base } = workingSet
    for (const cases of [this.#cases.slice(0, Math.max(TRIALS_TO_TIME, plan.options.concurrency + 1)), this.#cases]) {
      workingSet.announce('Running the working cases as written', expectedTrials(plan) - run.progress.done)
      await workingSet.play(base, cases)
    }
    const baseline = workingSet.compare(base, this.#cases)
    this.baseRate = baseline.rate
    if (baseline.cases === 0) run.halt(withError('No working case got a usable reply.', baseline))
    for (const testCase of this.#cases) {
      const blames = workingSet.blames(base, testCase)
      if (blames) this.#standing.set(testCase.id, blames)
    }
    this.#texts.firstBlames = this.#openBlames()
    this.hasFailures = this.#texts.firstBlames.length > 0
  }

  async #playRounds(): Promise<string> {
    const { run, plan } = this
    const steps = stepsOf(plan.proposer)
    for (let round = 1; round <= plan.rounds; round++) {
      const triedBefore = this.candidates.length
      for (const [index, step] of steps.entries()) {
        if (run.stopReason) return run.stopReason
        if (this.#openBlames().length === 0) return 'No working case fails over a description any more.'
        if (!this.#canAfford(0)) return this.#outOfBudget()
        const announce = (stage: string): void => {
          const left = expectedTrials(plan, (plan.rounds - round + 1) * steps.length - index)
          this.workingSet.announce(`Round ${round} of ${plan.rounds}: ${stage}`, left)
        }
        const offers = await this.#texts.offers(step, this.#openBlames(), round, (subject, present) =>
          this.#propose(subject, present, round, announce),
        )
        if (offers.length === 0 || run.stopReason) continue
        announce(`trying ${count(offers.length, 'new description')}`)
        await this.#try(offers, round)
      }
      if (this.candidates.length === triedBefore) return 'There was nothing more to try.'
    }
    return `It went through ${count(plan.rounds, 'round')}.`
  }

  #openBlames(): Blame[] {
    const { tool } = this.plan
    return [...this.#standing.values()].flat().filter((blame) => blame.pattern && blame.tool === (tool ?? blame.tool))
  }

  async #propose(
    subject: Subject,
    present: string,
    round: number,
    announce: (stage: string) => void,
  ): Promise<Rewording | undefined> {
    const { run, plan } = this
    let proposal = this.proposer!.earlier(subject, round)
    // A resumed run has no more to spend from here on than one that was never stopped.
    if (proposal) plan.budget -= proposal.requests ?? 1
    if (!proposal && !run.stopReason && this.#canAfford(REQUESTS_PER_PROPOSAL)) {
      announce(`\`${plan.proposer}\` rewrites ${describePlace(subject).replace(/^The/, 'the')}`)
      try {
        proposal = await this.proposer!.propose(subject, present, round)
        this.onProposal()
      } catch (error) {
        if (error instanceof EndpointError) run.halt(error.message)
        else if (!(error instanceof CapReached || run.signal.aborted)) throw error
      }
    }
    if (!proposal || proposal.flaw) return undefined
    return { draft: { written: proposal.text, sentences: {} }, reason: `By \`${plan.proposer}\`.` }
  }

  async #try(offers: Offer[], round: number): Promise<void> {
    const { workingSet } = this
    const race = new Race(workingSet, changesOf(this.#texts.kept), offers, this.#cases, this.#standing)
    const { applied, entries } = race
    await race.play()
    if (this.run.stopReason) return
    const whole = workingSet.compare(applied, this.#cases)
    const isRefused = whole.leftOut.filter((id) => this.#standing.has(id)).length > whole.cases
    this.#refused = isRefused && this.#refused !== false && whole
    // A wording that the endpoint mostly refuses would be scored on the few cases that got through.
    if (isRefused) for (const entry of entries) entry.fate = 'no-gain'
    await race.settle(this.#canAfford(0, 2))
    if (this.run.stopReason) return
    for (const { state, draft, reason, change, cases, gains, fate, isClear } of entries) {
      const having = (sign: number): string[] => [...gains].filter(([, gain]) => sign * gain > 0).map(([id]) => id)
      const { rate, delta } = workingSet.compare(applied, cases)
      const figures = { cases: gains.size, rate, delta, improved: having(1), regressed: having(-1) }
      const candidate = this.#add({
        name: `candidate-${this.candidates.length + 1}`,
        round,
        reason,
        changes: [change],
        fate,
        ...figures,
      })
      state.tried.push(change.text)
      if (fate !== 'kept') continue
      if (state.kept) state.kept.fate = 'replaced'
      Object.assign(state, { draft, kept: candidate, isClear: state.isClear || isClear })
    }
  }

  async #checkWhole(): Promise<void> {
    const { run, workingSet, plan } = this
    const { kept } = this.#texts
    const whole = await lastCheck(workingSet, this.#cases, kept, async (applied, texts) => {
      if (run.stopReason || !this.#canAfford(0, 1)) return false
      workingSet.announce(`Checking ${count(texts, 'new text')} together`, expectedTrials(plan, 0))
      await workingSet.play(applied, this.#cases)
      return true
    })
    if (run.stopReason) return
    for (const state of kept) if (!whole?.helps || !whole.texts.includes(state)) state.kept!.fate = 'harmed-tool'
    if (!whole) return
    const { applied, texts, helps, comparison } = whole
    const { cases, rate, delta, improved, regressed } = comparison
    const figures = { cases, rate, delta, improved, regressed }
    const candidate = this.#add({
      name: applied.variant,
      round: this.candidates.at(-1)!.round,
      reason: 'All that was kept.',
      changes: changesOf(texts),
      fate: helps ? 'kept' : 'no-gain',
      ...figures,
    })
    if (helps) this.best = { candidate, applied }
  }

  #add(fields: Omit<Candidate, 'wording'>): Candidate {
    const own = fields.changes.filter(({ tool }) => tool === this.plan.tool)
    this.candidates.push({ ...fields, wording: Object.fromEntries(own.map(({ path, text }) => [path, text])) })
    return this.candidates.at(-1)!
  }

  /** Whether these requests and passes over the working set leave enough for the held-out set. By default: one step, and the last check of what is kept. */
  #canAfford(requests: number, workingPasses = this.#texts.kept.length > 0 ? 2 : 1): boolean {
    const { passes, budget } = this.plan
    const costOf = (expected: number): number =>
      Math.max(withHeadroom(expected), Math.ceil(expected * this.workingSet.overrun))
    return (
      sum([this.run.requests, requests, workingPasses * costOf(passes.working), 2 * costOf(passes.heldOut)]) <= budget
    )
  }

  #outOfBudget(): string {
    if (this.candidates.length === 0)
      this.run.halt('The cases take more requests than expected, and the budget leaves none for a candidate. Raise it.')
    return 'What was left of the budget was kept for the held-out cases.'
  }
}
