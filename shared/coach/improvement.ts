import type { Comparison } from '../compare/comparison'
import { describeCost, formatInterval, points } from '../compare/phrases'
import { DEFAULT_SEED } from '../compare/request'
import { describeShortfall, unitsOf } from '../compare/units'
import { UserError } from '../errors'
import type { Project } from '../format/project'
import { fewestUnits } from '../statistics/sample-size'
import { count, percent } from '../text'
import { DEFAULT_ROUNDS } from './defaults'
import type { ImproveRequest } from './request'
import { estimateOf, scopeOf, whyNotRealModel, type Scope } from './scope'
import { splitCases, type Split } from './split'
import type { Wording } from './wording'

export const CANDIDATES_PER_ROUND = 2
/** A model that errs often takes more turns than one that calls as expected. */
const HEADROOM = 1.25
/** A reply that cannot be read is asked for once more. */
export const REQUESTS_PER_PROPOSAL = 2

export interface Candidate {
  /** The name under which the run keeps its trials. */
  name: string
  round: number
  /** The proposer's own reason. */
  reason: string
  wording: Wording
  /** Its pass rate on the working set, and the gain over the tool as written. */
  rate: number
  delta: number
  improved: string[]
  regressed: string[]
}

/** What a model that writes was sent, and what it replied. */
export interface Consultation {
  prompt: string
  reply: string
}

/**
 * `unclear`: ahead on the held-out set, but not beyond chance. `nothing-to-fix`: no working case fails over this tool.
 * `incomplete`: the run ended before the held-out set had been judged.
 */
export type ImproveOutcome = 'better' | 'unclear' | 'nothing-better' | 'nothing-to-fix' | 'incomplete'

/** What Improve keeps in the history, and what `callsheet improve --json` prints. */
export interface ImproveReport {
  version: 1
  kind: 'improve'
  tool: string
  model: string
  proposer: string
  seed: number
  budget: number
  requests: number
  /** Case IDs. */
  working: string[]
  heldOut: string[]
  /** The pass rate of the tool as written on the working set. */
  workingRate: number
  candidates: Candidate[]
  /** Why the search for candidates ended. */
  ending: string
  /** The name of the candidate that did best on the working set, where one beat the tool as written. */
  best: string | null
  /** That candidate against the tool as written, on the held-out set. */
  comparison: Comparison | null
  outcome: ImproveOutcome
  /** The variant that was saved, where the outcome is `better` or `unclear`. */
  variant: string | null
  consultations: Consultation[]
}

export interface ImprovePlan extends Scope, Split {
  proposer: string
  rounds: number
  seed: number
  /** The requests that one wording is expected to take on each set. */
  passes: Record<keyof Split, number>
  /** No more requests than this are sent. */
  budget: number
  warning?: string
}

export function withHeadroom(requests: number): number {
  return Math.ceil(requests * HEADROOM)
}

/** What Improve would do, before anything is sent. `failing` holds the cases that failed when they were last run. */
export function planImprovement(project: Project, request: ImproveRequest, failing: ReadonlySet<string>): ImprovePlan {
  const scope = scopeOf(project, request)
  const { proposer = scope.model, rounds = DEFAULT_ROUNDS, seed = DEFAULT_SEED, tool } = request
  const obstacle =
    whyNotRealModel(proposer, 'Improve') ??
    whyNotRealModel(scope.model, 'Improve', 'a wording tuned to it says nothing about a real model')
  if (obstacle) throw new UserError(obstacle)
  const { working, heldOut } = splitCases(scope.cases, tool, seed, failing)
  if (heldOut.length === 0)
    throw new UserError('Improve needs cases of at least two groups: one to work on, and one to hold out.')

  const passes = {
    working: estimateOf(project, scope, working).requests,
    heldOut: estimateOf(project, scope, heldOut).requests,
  }
  const budgetFor = (proposals: number, candidates: number): number =>
    (1 + candidates) * withHeadroom(passes.working) +
    proposals * REQUESTS_PER_PROPOSAL +
    2 * withHeadroom(passes.heldOut)
  const budget = request.maxRequests ?? budgetFor(rounds, rounds * CANDIDATES_PER_ROUND)
  if (budget < budgetFor(1, 1)) {
    throw new UserError(
      `A budget of ${count(budget, 'request')} is too small: trying one candidate and checking it on the held-out set takes up to ${budgetFor(1, 1)}.`,
    )
  }
  const units = unitsOf(heldOut).length
  const fewest = fewestUnits({ comparisons: 1, stopEarly: false })
  const warning =
    units < fewest
      ? `In the held-out set, ${describeShortfall(heldOut.length, units, fewest)} No wording can be called better.`
      : undefined
  return { ...scope, working, heldOut, proposer, rounds, seed, passes, budget, warning }
}

export function describePlan({ working, heldOut, budget, rounds, proposer }: ImprovePlan): string {
  return `\`${proposer}\` reads the failures among ${count(working.length, 'working case')}, for up to ${count(rounds, 'round')}. ${count(heldOut.length, 'case is', 'cases are')} held out. Budget: ${count(budget, 'request')}.`
}

export function bestOf({ candidates, best }: ImproveReport): Candidate | undefined {
  return candidates.find(({ name }) => name === best)
}

/** The outcome in a sentence or two. Names stand in backticks. */
export function improveHeadline(report: ImproveReport): string {
  const { tool, outcome, comparison, candidates, working } = report
  if (outcome === 'incomplete') return 'No verdict: the run ended before a wording was checked on the held-out cases.'
  if (outcome === 'nothing-to-fix')
    return `Nothing to work from: none of the ${count(working.length, 'working case')} fails over \`${tool}\`. Draft harder cases, or raise the repeats.`
  if (!comparison) {
    return candidates.length === 0
      ? 'Nothing better found: the proposer offered no new wording.'
      : `Nothing better found: of ${count(candidates.length, 'candidate')}, none beat the present wording on the working cases.`
  }
  const { baseRate, rate, delta, interval, cases, units, verdict } = comparison
  const figures = `${percent(baseRate)} → ${percent(rate)} passed, ${points(delta)} points (95% interval ${formatInterval(interval)})${describeCost(comparison)}`
  const heldOut = count(cases, 'held-out case')
  if (outcome === 'better') return `The new wording is better on ${heldOut}: ${figures}.`
  if (outcome === 'unclear') {
    const why =
      units < comparison.fewestUnits ? describeShortfall(cases, units, comparison.fewestUnits) : 'That may be chance.'
    return `Unclear: the new wording is ahead on ${heldOut}, ${figures}. ${why}`
  }
  const fate = verdict === 'worse' ? 'is worse' : 'gains nothing'
  return `Nothing better found: the best candidate gained ${points(bestOf(report)!.delta).slice(1)} points on the working cases, but ${fate} on ${heldOut}: ${figures}.`
}
