import { describeWrites, withError } from '../compare/phrases'
import { describeShortfall, unitsOf } from '../compare/units'
import { UserError } from '../errors'
import { toolNamed, type Project } from '../format/project'
import { modelLabel } from '../format/settings'
import type { Tool } from '../format/tool'
import { jsonEqual } from '../json'
import { sentencesOf, withoutSentences, type Sentence } from '../language/sentences'
import type { Estimate } from '../runs/estimate'
import type { ComparisonVerdict, Interval } from '../statistics/inference'
import { fewestUnits } from '../statistics/sample-size'
import { count } from '../text'
import type { AblateRequest } from './request'
import { estimateOf, scopeOf, type Scope } from './scope'
import { passagesOf, type Wording } from './wording'

export type SentenceVerdict = 'helps' | 'hurts' | 'unclear'

/** A sentence helps where the tool does worse without it. */
export const SENTENCE_VERDICTS: Record<ComparisonVerdict, SentenceVerdict> = {
  worse: 'helps',
  better: 'hurts',
  unclear: 'unclear',
}

export const ONE_AT_A_TIME =
  'Removing one sentence at a time cannot see two that cover for each other: each looks idle while the other stays.'

/** `path` is a JSON Pointer to the text in the tool. */
type PlacedSentence = Sentence & { path: string }

export interface SentenceEffect extends PlacedSentence {
  /** An offline estimate. */
  tokens: number
  /** How many cases were judged both with it and without it. */
  cases: number
  /** The change in pass rate without the sentence. */
  delta: number
  interval: Interval
  /** Corrected for the number of sentences. */
  p: number
  verdict: SentenceVerdict
  /** The largest loss that the intervals leave open, over all cases or over those that expect the tool. */
  possibleLoss: number
  /** The name under which the run keeps the trials without the sentence. */
  variant: string
  /** The cases that did better without the sentence, and those that did worse. */
  improved: string[]
  regressed: string[]
}

/** What an ablation keeps in the history, and what `callsheet ablate --json` prints. */
export interface AblationReport {
  version: 1
  kind: 'ablate'
  tool: string
  model: string
  requests: number
  seed: number
  /** How many cases were judged, and how many independent observations they make. */
  cases: number
  units: number
  fewestUnits: number
  baseRate: number
  sentences: SentenceEffect[]
  /** The first error that kept a case from being judged. */
  error?: string
  /** As in a comparison. No sentence then has a verdict. */
  wroteWithoutReset?: string[]
}

interface AblationPlan extends Scope {
  sentences: PlacedSentence[]
  trials: number
  estimate: Estimate
  warning?: string
}

/** What an ablation would do, before anything is sent. */
export function planAblation(project: Project, request: AblateRequest): AblationPlan {
  const sentences = passagesOf(toolNamed(project, request.tool)).flatMap(({ path, text }) =>
    sentencesOf(text).map(({ text: sentence, range }) => ({ path, range, text: sentence })),
  )
  if (sentences.length === 0)
    throw new UserError(`\`${request.tool}\` has no description, so there is no sentence to remove.`)
  const scope = scopeOf(project, request)
  const { cases, options } = scope
  const units = unitsOf(cases).length
  const fewest = fewestUnits({ comparisons: sentences.length, stopEarly: false })
  const wordings = sentences.length + 1
  return {
    ...scope,
    sentences,
    trials: wordings * cases.length * options.repeats,
    estimate: estimateOf(project, scope, cases, wordings),
    warning:
      units < fewest
        ? `${describeShortfall(cases.length, units, fewest)} The result will show which cases each sentence flips.`
        : undefined,
  }
}

export function wordingWithout(tool: Tool, sentences: PlacedSentence[]): Wording {
  return Object.fromEntries(
    passagesOf(tool).flatMap(({ path, text }) => {
      const ranges = sentences.filter((sentence) => sentence.path === path).map((sentence) => sentence.range)
      return ranges.length > 0 ? [[path, withoutSentences(text, ranges)]] : []
    }),
  )
}

/** The effects of one passage's sentences, or none where it no longer reads as it did when they were measured. */
export function effectsIn({ sentences }: AblationReport, path: string, text: string): SentenceEffect[] {
  const effects = sentences.filter((sentence) => sentence.path === path)
  const measured = effects.map((sentence) => ({ text: sentence.text, range: sentence.range }))
  return jsonEqual(sentencesOf(text), measured) ? effects : []
}

export function ablationHeadline({
  tool,
  model,
  cases,
  units,
  fewestUnits: fewest,
  error,
  sentences,
  wroteWithoutReset,
}: AblationReport): string {
  if (cases === 0) return withError(`No result for \`${tool}\`: no case was judged.`, { error })
  const subject = `${count(sentences.length, 'sentence')} of \`${tool}\` on ${modelLabel(model)}`
  if (wroteWithoutReset) return `No verdict on the ${subject}. ${describeWrites(wroteWithoutReset)}`
  if (units < fewest) return `No verdict on the ${subject}. ${describeShortfall(cases, units, fewest)}`
  const tally = (verdict: SentenceVerdict, one: string, many: string): string[] => {
    const amount = sentences.filter((sentence) => sentence.cases > 0 && sentence.verdict === verdict).length
    return amount > 0 ? [count(amount, one, many)] : []
  }
  const parts = [
    ...tally('helps', 'helps', 'help'),
    ...tally('hurts', 'hurts', 'hurt'),
    ...tally('unclear', 'is unclear', 'are unclear'),
  ]
  const unmeasured = sentences.filter((sentence) => sentence.cases === 0).length
  if (unmeasured === 0) return `${subject}: ${parts.join(', ')}.`
  return withError(`${subject}: ${parts.join(', ')}, ${unmeasured} could not be measured.`, { error })
}
