import { UserError } from '../errors'
import { alternativesOf, requestOf, type Case } from '../format/case'
import { caseEdit, newCaseEdit, type Edit } from '../format/edits'
import { allCases, findCase, type Project } from '../format/project'
import { caseReferenceChecker } from '../format/references'
import { jsonEqual } from '../json'
import { describeExpected } from '../matchers/matcher-syntax'
import { uniqueName } from '../names'
import { count } from '../text'
import type { Consultation } from './improvement'
import type { DraftKind } from './request'
import { requestKey } from '../language/request-key'

export const DRAFT_SUITE = 'drafted'

export const DRAFT_TITLES: Record<DraftKind, { title: string; hint: string }> = {
  paraphrase: { title: 'Paraphrases', hint: 'Your cases in other words. Each joins the group of its source.' },
  'near-miss': { title: 'Near misses', hint: 'They sound like a job for the tool, and must call nothing.' },
  'between-tools': { title: 'Between two tools', hint: 'They could be taken for the most similar tool.' },
  'missing-value': { title: 'Missing a value', hint: 'They lack a required value, so the model should ask for it.' },
}

export interface Draft {
  kind: DraftKind
  /** As it would stand in the file, but for a paraphrase's `group`, which is settled when it is accepted. */
  case: Case
  /** The ID of the case that it paraphrases. */
  source?: string
  sourceInput?: string
  /** Why the expectation is right, by the model's account. */
  reason?: string
  /** What to look at before accepting it. */
  doubt?: string
}

/** A draft that failed a check, or with no `input` a whole kind that could not be drafted. */
export interface Refusal {
  kind: DraftKind
  input?: string
  reason: string
}

/** What drafting keeps in the history, and what `callsheet draft --json` prints. */
export interface DraftReport {
  version: 1
  kind: 'draft'
  tool: string
  model: string
  requests: number
  drafts: Draft[]
  refusals: Refusal[]
  consultations: Consultation[]
}

export function draftHeadline({ tool, model, drafts, refusals }: DraftReport): string {
  const failed = refusals.filter(({ input }) => input !== undefined).length
  const rest = failed > 0 ? ` ${failed} more failed the checks.` : ''
  return `\`${model}\` drafted ${drafts.length > 0 ? count(drafts.length, 'case') : 'no usable case'} for \`${tool}\`.${rest}`
}

export function describeExpectation(testCase: Case): string {
  const { calls = [] } = alternativesOf(testCase)[0]!
  const described = calls.map(({ tool, args }) => `${tool}(${args === undefined ? '…' : describeExpected(args)})`)
  return described.join(', ') || 'no call'
}

/** The cases of a project, by what they ask. A draft that is among them has been accepted. */
export function casesByRequest(project: Pick<Project, 'suites'>): Map<string, Case> {
  return new Map(allCases(project).map((testCase) => [requestKey(requestOf(testCase)), testCase]))
}

/** Adds the drafts that the project does not hold yet. A source without a group gets one, to share with its paraphrases. */
export function acceptEdits(project: Project, drafts: Draft[]): Edit[] {
  const known = casesByRequest(project)
  const ids = allCases(project).map(({ id }) => id)
  const groups = allCases(project).flatMap(({ group }) => group ?? [])
  const newGroups = new Map<Case, string>()
  const groupOf = ({ source: id, case: draft }: Draft): { group?: string } => {
    if (id === undefined) return {}
    const source = findCase(project, id)?.testCase
    if (!source || !jsonEqual(source.expect, draft.expect))
      throw new UserError(`\`${draft.id}\` paraphrases \`${id}\`, which has changed or gone since. Draft it again.`)
    if (!source.group && !newGroups.has(source))
      newGroups.set(source, uniqueName(id, [...groups, ...newGroups.values()]))
    return { group: source.group || newGroups.get(source) }
  }
  const checkReferences = caseReferenceChecker(project.tools)
  const additions = drafts
    .filter((draft) => !known.has(requestKey(requestOf(draft.case))))
    .map((draft) => {
      const [mistake] = checkReferences(draft.case)
      if (mistake) throw new UserError(mistake.message)
      ids.push(uniqueName(draft.case.id, ids))
      return newCaseEdit(DRAFT_SUITE, { ...draft.case, id: ids.at(-1)!, ...groupOf(draft) })
    })
  return [
    ...Array.from(newGroups, ([source, group]) => caseEdit(project, source.id, { ...source, group })),
    ...additions,
  ]
}
