import { firstTurnNotice } from '../compare/first-turn'
import { DEFAULT_SEED } from '../compare/request'
import { describeShortfall, unitsOf } from '../compare/units'
import { UserError } from '../errors'
import type { Project } from '../format/project'
import { modelSettingsOf, type Settings } from '../format/settings'
import { canWrite } from '../models/offered'
import { isFirstTurn } from '../runs/options'
import { fewestUnits } from '../statistics/sample-size'
import { count } from '../text'
import { DEFAULT_ROUNDS, NO_PROPOSER } from './defaults'
import type { ImproveRequest } from './request'
import { estimateOf, scopeOf, whyNotRealModel, type Scope } from './scope'
import { splitCases, type Split } from './split'

/** How many texts are tried together, in one wording. */
export const MOST_TEXTS = 16
/** A reply that cannot be read is asked for once more. */
export const REQUESTS_PER_PROPOSAL = 2
/** A model that errs often takes more turns than one that calls as expected. */
const HEADROOM = 1.25
/** About what share of the working cases a step of the search runs, since it drops losers early. */
const SHARE_PER_STEP = 0.8

export interface ImprovePlan extends Scope, Split {
  tool: string | null
  proposer: string
  rounds: number
  seed: number
  /** The requests that one wording is expected to take on each set. */
  passes: Record<keyof Split, number>
  /** No more requests than this are sent. */
  budget: number
  /** From the model's last run, where it has had one. */
  msPerTrial?: number
  firstTurnNotice?: string
  warning?: string
}

/** The plan as the search gets it: it knows of the held-out set only its size. */
export type SearchPlan = Omit<ImprovePlan, 'cases' | 'heldOut'> & { heldOut: { length: number } }

/** What earlier runs tell. `split` is that of the run which is resumed. */
export interface Past {
  failing: ReadonlySet<string>
  msPerTrial?: number
  split?: Split
}

export function withHeadroom(requests: number): number {
  return Math.ceil(requests * HEADROOM)
}

/** One wording of the search: who writes its new texts, and which ones. */
export interface Step {
  source: 'proposer' | 'rules'
  texts: 'parameters' | 'tools' | 'tools-and-forms'
}

/**
 * The steps of one round. Rules start with example calls and each value's form, which work best together. A sentence on
 * when to set a parameter can mislead a small model that has seen no whole call, so those follow, for what is left.
 */
export function stepsOf(proposer: string): Step[] {
  const steps: Step[] = [
    { source: 'proposer', texts: 'parameters' },
    { source: 'proposer', texts: 'tools' },
    { source: 'rules', texts: 'tools-and-forms' },
    { source: 'rules', texts: 'parameters' },
  ]
  return steps.filter(({ source }) => source === 'rules' || proposer !== NO_PROPOSER)
}

/** The model under test, unless it is known to write nonsense, which may still win a few cases by chance. */
export function usualProposer(settings: Settings, model: string): string {
  return canWrite(settings, model) ? model : NO_PROPOSER
}

/** What Improve would do, before anything is sent. */
export function planImprovement(project: Project, request: ImproveRequest, past: Past): ImprovePlan {
  const scope = scopeOf(project, request)
  const {
    proposer = usualProposer(project.settings, scope.model),
    rounds = DEFAULT_ROUNDS,
    seed = DEFAULT_SEED,
    tool = null,
  } = request
  const obstacle =
    whyNotRealModel(proposer, 'Improve') ??
    whyNotRealModel(scope.model, 'Improve', 'a wording tuned to it says nothing about a real model')
  if (obstacle) throw new UserError(obstacle)
  if (proposer !== NO_PROPOSER) modelSettingsOf(project.settings, proposer)
  const { working, heldOut } = past.split ?? splitCases(scope.cases, tool, seed, past.failing)
  if (heldOut.length === 0)
    throw new UserError('Improve needs cases of at least two groups: one to work on, and one to hold out.')

  const passes = {
    working: estimateOf(project, scope, working).requests,
    heldOut: estimateOf(project, scope, heldOut).requests,
  }
  const budgetFor = (steps: number, proposals: number): number =>
    (1 + steps) * withHeadroom(passes.working) +
    (proposer === NO_PROPOSER ? 0 : proposals * REQUESTS_PER_PROPOSAL) +
    2 * withHeadroom(passes.heldOut)
  // Each round has one pass to spare, for the cases that are played again. The last check takes another.
  const budget = request.maxRequests ?? budgetFor(rounds * (stepsOf(proposer).length + 1) + 1, rounds * MOST_TEXTS)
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
  const { msPerTrial } = past
  const plan = { ...scope, tool, working, heldOut, proposer, rounds, seed, passes, budget, msPerTrial, warning }
  return { ...plan, firstTurnNotice: describeFirstTurn(project, scope) }
}

function describeFirstTurn(project: Project, { cases, options }: Scope): string | undefined {
  const cut = cases.filter((testCase) => isFirstTurn(project, options, testCase)).length
  const share = cut < cases.length ? `${cut} of the` : 'all'
  const notice = `Judged on the first turn only: ${share} ${count(cases.length, 'case')}. No tool runs there, and no answer is read.`
  return (!options.firstTurn && firstTurnNotice(project, cases)) || (cut > 0 ? notice : undefined)
}

/** About how many trials these steps, the last check and the held-out set take. By default, those of the whole run. */
export function expectedTrials(plan: SearchPlan, steps?: number): number {
  const { working, heldOut, options, budget, passes, rounds, proposer } = plan
  const wholePasses = steps === undefined ? 2 : 1
  const searched = working.length * (wholePasses + SHARE_PER_STEP * (steps ?? rounds * stepsOf(proposer).length))
  const affordable = (budget * working.length) / passes.working
  return Math.round(Math.min(affordable, (searched + 2 * heldOut.length) * options.repeats))
}

export function describeTime(milliseconds: number): string {
  const minutes = Math.round(milliseconds / 60_000)
  if (minutes < 1) return 'under a minute'
  return `about ${minutes < 120 ? count(minutes, 'minute') : count(Math.round(minutes / 60), 'hour')}`
}

export function describeDuration(plan: ImprovePlan): string {
  const trials = `about ${count(expectedTrials(plan), 'trial')}`
  if (plan.msPerTrial === undefined) return `It takes ${trials}. The time shows after the first few.`
  const writing = plan.proposer === NO_PROPOSER ? '' : ', and the proposer’s time'
  return `It takes ${trials}: ${describeTime(expectedTrials(plan) * plan.msPerTrial)} at the speed of the last run${writing}.`
}

export function describePlan(plan: ImprovePlan): string {
  const { working, heldOut, budget, rounds, proposer } = plan
  const writers = proposer === NO_PROPOSER ? 'Rules' : `\`${proposer}\` and rules`
  return `${writers} work on the failures among ${count(working.length, 'working case')}, for up to ${count(rounds, 'round')}. ${count(heldOut.length, 'case is', 'cases are')} held out. Budget: ${count(budget, 'request')}. ${describeDuration(plan)}`
}
