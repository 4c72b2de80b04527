import type { Comparison } from '../compare/comparison'
import { describeCost, formatInterval, points } from '../compare/phrases'
import { describeShortfall } from '../compare/units'
import type { Project } from '../format/project'
import { count, percent, quote } from '../text'
import type { ToolText } from './demands'
import { passagesOf, type Wording } from './wording'

/** A value or a request that a text quotes from a case. It ships with the text, so a person should read it first. */
export interface Example {
  value: string
  case: string
}

export interface Change extends ToolText {
  before: string
  text: string
  examples: Example[]
}

export const FATES = {
  kept: 'kept',
  replaced: 'replaced later',
  'no-gain': 'no gain',
  needless: 'not needed',
  'dropped-early': 'dropped early',
  'harmed-tool': 'dropped in the last check',
} as const

/** One new text, or in the end all that were kept. */
export interface Candidate {
  name: string
  round: number
  reason: string
  changes: Change[]
  /** Those of `changes` that are in the report's `tool`. */
  wording: Wording
  fate: keyof typeof FATES
  /** How many working cases it was tried on, its pass rate there, and the gain over the project as written. */
  cases: number
  rate: number
  delta: number
  /** The cases that it mended, and those that it broke. */
  improved: string[]
  regressed: string[]
}

/** What a model that writes was sent, and what it replied. */
export interface Consultation {
  prompt: string
  reply: string
}

/** A proposer's reply for one text. `flaw` says why it could not be used. */
export interface Proposal extends ToolText {
  round: number
  text: string
  flaw?: string
  /** How many it took. */
  requests?: number
}

/**
 * `unclear`: ahead on the held-out set, but not beyond chance. `nothing-to-fix`: no working case fails over a description.
 * `incomplete`: the run ended before the held-out set had been judged.
 */
export type ImproveOutcome = 'better' | 'unclear' | 'nothing-better' | 'nothing-to-fix' | 'incomplete'

/** What Improve keeps in the history, and what `callsheet improve --json` prints. */
export interface ImproveReport {
  version: 1
  kind: 'improve'
  /** Null for the whole project. */
  tool: string | null
  model: string
  proposer: string
  seed: number
  budget: number
  requests: number
  /** Case IDs. */
  working: string[]
  heldOut: string[]
  /** Says so where cases are judged on their first turn only. */
  firstTurnNotice?: string
  /** The pass rate of the project as written on the working set. */
  workingRate: number
  candidates: Candidate[]
  proposals: Proposal[]
  /** Why the search for candidates ended. */
  ending: string
  /** The name of the candidate that holds all that was kept, and of its variant in the run. */
  best: string | null
  /** That candidate against the project as written, on the held-out set. */
  comparison: Comparison | null
  outcome: ImproveOutcome
  /** The variant that was saved, where the outcome is `better` or `unclear`. */
  variant: string | null
  consultations: Consultation[]
}

/** Earlier releases stored whole wordings of one tool, each tried on every working case. */
export function upgradeImproveReport(report: ImproveReport, { tools }: Project): ImproveReport {
  if ((report as Partial<ImproveReport>).proposals) return report
  const tool = report.tool!
  const candidates = report.candidates.map((candidate): Candidate => {
    const changes = passagesOf(tools[tool]!)
      .filter(({ path }) => path in candidate.wording)
      .map(({ text, ...place }) => ({
        ...place,
        tool,
        before: text,
        text: candidate.wording[place.path]!,
        examples: [],
      }))
    const fate = candidate.name === report.best ? 'kept' : candidate.delta > 0 ? 'replaced' : 'no-gain'
    return { ...candidate, changes, fate, cases: report.working.length }
  })
  return { ...report, candidates, proposals: [] }
}

export function bestOf({ candidates, best }: ImproveReport): Candidate | undefined {
  return candidates.find(({ name }) => name === best)
}

export function describeTrial({ cases, improved, regressed }: Candidate): string {
  return `mended ${improved.length} and broke ${regressed.length} of ${count(cases, 'case')}`
}

export const REVIEW_EXAMPLES =
  'The new wording quotes your cases. Check that nothing private or misleading ships with it.'

export function describeExample(example: Example): string {
  return `${quote(example.value, 200)} from \`${example.case}\``
}

/** The outcome in a sentence or two. Names stand in backticks. */
export function improveHeadline(report: ImproveReport): string {
  const { tool, outcome, comparison, candidates, working } = report
  if (outcome === 'incomplete') return 'No verdict: the run ended before a wording was checked on the held-out cases.'
  if (outcome === 'nothing-to-fix')
    return `Nothing to work from: none of the ${count(working.length, 'working case')} fails over ${tool === null ? 'a description' : `\`${tool}\``}. Draft harder cases, or raise the repeats.`
  if (!comparison) {
    return candidates.length === 0
      ? 'Nothing better found: there was no new wording to try.'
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
  return `Nothing better found: the best candidate gained ${points(bestOf(report)!.delta).replace('+', '')} points on the working cases, but ${fate} on ${heldOut}: ${figures}.`
}
