// The search changes many texts at once. These functions tell which of them a case's fate is due to.
import type { Cell } from '../compare/ledger'
import type { Evidence, Fault, Pattern } from '../fix-first/fault'
import { parameterName } from '../fix-first/parameter-place'
import { expectedTools, type Case } from '../format/case'
import type { Project } from '../format/project'
import { own } from '../json'
import { sum } from '../numbers'
import { demandsOf, textKey, type ToolText } from './demands'
import { DESCRIPTION_PATH } from './wording'

/** To break a case that passed is worse than to leave one unmended. */
export const HARM = 1.5

/** A fault, counted against one text. With no pattern, the trial failed for a reason that no description shows. */
export interface Blame extends ToolText, Evidence {
  pattern?: Pattern
  /** The share of the case's trials that it stands for. */
  weight: number
}

/** A value in the wrong parameter, and one tool taken for another, count against both texts. */
export function blamesOf(testCase: Case, { failures, passed, failed }: Cell, tools: Project['tools']): Blame[] {
  const common = { case: testCase.id, weight: 1 / (passed + failed) }
  const onTool = (tool: string): Blame => ({ ...common, tool, parameter: null, path: DESCRIPTION_PATH })
  const spread = ({ place, pattern, evidence }: Fault): Blame[] => {
    if (place.tool === null) return []
    const blame = { ...common, ...place, ...evidence, tool: place.tool, pattern }
    const { sent, dueIn } = evidence
    if (pattern === 'wrong-tool' && typeof sent === 'string' && own(tools, sent))
      return [blame, { ...onTool(sent), ...evidence, pattern: 'needless-call' }]
    const home = demandsOf(testCase, tools).find(
      ({ tool, argument }) => tool === blame.tool && parameterName(argument) === dueIn,
    )
    if (!home) return [blame]
    const { tool, parameter, path, due } = home
    return [blame, { ...common, tool, parameter, path, pattern: 'left-out', due: due[0] }]
  }
  return failures.flatMap(({ faults }) => {
    const byText = new Map(faults.flatMap(spread).map((blame) => [textKey(blame), blame]))
    return byText.size > 0 ? [...byText.values()] : expectedTools(testCase).map(onTool)
  })
}

/** A tool's description can sway all of the tool's faults, and a parameter's only its own. */
export function answersFor(text: ToolText, blame: Blame): boolean {
  return blame.tool === text.tool && (text.parameter === null || blame.path === text.path)
}

/** The value is there, and is written wrongly. */
export function isOfForm({ pattern }: Blame): boolean {
  return pattern === 'format' || pattern === 'wrong-type' || pattern === 'wrong-value'
}

/** Where a parameter's text and its tool's are both new, the first is judged on the value's form, and the second on the rest. */
export function countsFor(text: ToolText, blame: Blame, trying: ToolText[]): boolean {
  const isShared = trying.some((other) => other !== text && answersFor(other, blame))
  return answersFor(text, blame) && (!isShared || isOfForm(blame) === (text.parameter !== null))
}

/** How much a new text did for one case: 1 where it mended its fault. `trying` holds all the texts that were new. */
export function gainOf(text: ToolText, before: Blame[], after: Blame[], trying: ToolText[]): number {
  const weigh = (blames: Blame[], counts: (blame: Blame) => boolean): number =>
    sum(blames.filter(counts).map(({ weight }) => weight))
  const isOwn = (blame: Blame): boolean => countsFor(text, blame, trying)
  const scale = before.length === 0 ? HARM : 1
  if (text.parameter === null) {
    const badness = (weight: number): number => (Math.min(1, weight) + weight) / 2
    return scale * (badness(weigh(before, isOwn)) - badness(weigh(after, isOwn)))
  }
  // Where the tool was not called, an argument has no fault, and is not right either.
  const hides = ({ tool, pattern }: Blame): boolean =>
    tool === text.tool && (pattern === undefined || pattern === 'wrong-tool' || pattern === 'no-call')
  if (weigh(before, hides) >= 1) return 0
  const wrong = (blames: Blame[], counts = isOwn): number => Math.min(1, weigh(blames, counts) + weigh(blames, hides))
  // A value of the wrong form is not mended by leaving it out.
  const gain = wrong(before) - wrong(after, before.some(isOwn) ? (blame) => answersFor(text, blame) : isOwn)
  if (gain !== 0 || before.length > 0) return scale * gain
  // Harm to a parameter whose text stayed is shared among the tool's new texts.
  const siblings = trying.filter(({ tool }) => tool === text.tool)
  const isStray = (blame: Blame): boolean =>
    blame.tool === text.tool && !siblings.some((other) => answersFor(other, blame))
  return -Math.min(1, weigh(after, isStray)) / siblings.length
}
