import { expectsTool, whyNotRealModel } from '../coach/scope'
import { UserError } from '../errors'
import type { Case } from '../format/case'
import { allCases, toolNamed, type Project } from '../format/project'
import { defaultsOf, modelIds, modelSettingsOf, type Settings } from '../format/settings'
import { definitionOf } from '../format/tool'
import type { JsonObject } from '../json'
import { entryOf } from '../maps'
import { REAL_MODEL_OFFER } from '../models/notices'
import { canWrite } from '../models/offered'
import { sum } from '../numbers'
import { today } from '../runs/applied-variant'
import { describeEstimate, type Estimate } from '../runs/estimate'
import { schemaProblems } from '../schema/problems'
import { count } from '../text'
import { DEFAULT_DRAFT_COUNT, DRAFT_KINDS, MOST_DRAFTS, type DraftKind } from './kinds'
import { emptyFields, emptyLeads, leadingField, Outliner, type Field, type Outline } from './outline'
import type { Refusal, Work } from './report'
import { isSuite, type DraftRequest } from './request'

/** One draft in the making. The plan sets what it is to be, and each stage adds what the writer said. */
export interface Job {
  kind: DraftKind
  tool: string
  /** Picks its voice, so that drafts differ whatever the writer's temperature. */
  turn: number
  outline?: Outline
  /** The required parameter that a `missing-value` request leaves out. */
  missing?: string
  source?: Case
  input?: string
  /** The tool that the second reading took the request to be for. Null for none. */
  readTool?: string | null
  /** The values that the second reading found in it, by their paths. */
  readValues?: JsonObject
}

/** What a drafting would do, to show before anything is sent. */
export interface DraftBudget extends Estimate {
  model: string
  tools: number
  drafts: number
  /** Whether the writer is also the project's model under test. */
  isUnderTest: boolean
  isTooSmall: boolean
}

/** The second reading chooses among this many tools, the most similar. */
export const MOST_TOOLS_READ = 12
const SUITE_SIZE = 50
const MOST_FOR_ONE_TOOL = 20
const TOKENS_PER_REQUEST = { input: 300, output: 30 }

export function draftsPerTool(tools: number): number {
  return Math.min(MOST_FOR_ONE_TOOL, Math.max(DEFAULT_DRAFT_COUNT, Math.ceil(SUITE_SIZE / tools)))
}

/** The first of the project's models that can write cases, starting with those `inUse`. */
export function fitWriter(settings: Settings, inUse = [defaultsOf(settings).model]): string | undefined {
  return [...inUse, ...modelIds(settings)].find((id) => canWrite(settings, id))
}

/** The model that was named, or else one that can write, or else any real one. */
export function writerOf({ settings }: Project, named: string | undefined): string {
  const model = named ?? fitWriter(settings) ?? Object.keys(settings.models ?? {})[0] ?? 'mock'
  const obstacle = whyNotRealModel(model, 'Drafting cases')
  if (obstacle) throw new UserError(`${obstacle} ${REAL_MODEL_OFFER}: \`callsheet models\`.`)
  return model
}

export function planDrafts(project: Project, request: DraftRequest): { work: Work; refusals: Refusal[] } {
  if (request.tool !== undefined) toolNamed(project, request.tool)
  const tools = request.tool === undefined ? Object.keys(project.tools) : [request.tool]
  if (tools.length === 0) throw new UserError('The project has no tools to draft cases for.')
  if ((request.count ?? 0) > MOST_DRAFTS) throw new UserError(`Ask for at most ${MOST_DRAFTS} drafts at a time.`)
  const jobs: Job[] = []
  const refusals: Refusal[] = []
  // A second drafting starts at other values and voices.
  const seed = allCases(project).length
  for (const [position, tool] of tools.entries()) {
    const kinds = isSuite(request)
      ? suiteMix(request.count ?? draftsPerTool(tools.length), position)
      : DRAFT_KINDS.filter((kind) => request.kinds?.includes(kind) ?? true).flatMap((kind) =>
          Array<DraftKind>(request.count ?? DEFAULT_DRAFT_COUNT).fill(kind),
        )
    const plan = jobPlanner(project, tool, kinds, seed)
    for (const kind of kinds) {
      const turn = seed + jobs.length
      const wanted = plan(kind, turn)
      const instead = kind === 'missing-value' ? 'near-miss' : 'ordinary'
      const job = typeof wanted === 'string' && isSuite(request) ? plan(instead, turn) : wanted
      if (typeof job !== 'string') jobs.push(job)
      else if (refusals.at(-1)?.reason !== job) refusals.push({ kind, tool, reason: job })
    }
  }
  if (jobs.length === 0) throw new UserError(refusals[0]?.reason ?? 'Choose at least one kind of case.')
  return { work: { request, language: request.language, gists: {}, jobs }, refusals }
}

/** One draft in five starts without a call. These come last, when it is known how many of the others are sound. */
function suiteMix(amount: number, position: number): DraftKind[] {
  const withoutCall = Array.from({ length: Math.floor(amount / 5) }, (_, index): DraftKind =>
    (index + position) % 2 === 0 ? 'missing-value' : 'near-miss',
  )
  const between = Array<DraftKind>(Math.floor((amount + (position % 2) * 3) / 8)).fill('between-tools')
  const ordinary = Array<DraftKind>(amount - between.length - withoutCall.length).fill('ordinary')
  return [...ordinary, ...between, ...withoutCall.sort()]
}

/** Makes the function that plans one draft for the tool. It gives a string where the tool has none of that kind. */
function jobPlanner(
  project: Project,
  tool: string,
  kinds: DraftKind[],
  seed: number,
): (kind: DraftKind, turn: number) => Job | string {
  const definition = definitionOf(tool, project.tools[tool]!)
  const [problem] = schemaProblems(definition.parameters)
  const calls = kinds.filter((kind) => kind === 'ordinary' || kind === 'between-tools').length
  const outliner = new Outliner(definition, calls, seed, project.settings.now ?? today())
  const candidates = allCases(project).filter((testCase) => testCase.input && expectsTool(testCase, tool))
  // A paraphrase of a draft drifts, so cases that people wrote come first.
  const sources = candidates.some(({ writtenBy }) => !writtenBy)
    ? candidates.filter(({ writtenBy }) => !writtenBy)
    : candidates
  return (kind, turn) => {
    const job = { kind, tool, turn }
    if (problem) return `The schema of \`${tool}\` is broken, so no draft can be checked. ${problem.message}`
    if (kind === 'near-miss') return job
    if (kind === 'paraphrase') {
      const source = sources[turn % sources.length]
      return source
        ? { ...job, source }
        : `No case with an \`input\` expects \`${tool}\`, so there is none to paraphrase.`
    }
    if (kind === 'between-tools' && Object.keys(project.tools).length === 1) return 'The project has only one tool.'
    const outline = outliner.next()
    if (kind !== 'missing-value') return { ...job, outline }
    const askable = outline.fields.filter(isAskable)
    // Where there are few choices, trying each is as right as asking.
    const open = askable.some(({ choices }) => !choices) ? askable.filter(({ choices }) => !choices) : askable
    const missing = open[turn % open.length]?.path[0]
    return missing === undefined
      ? `\`${tool}\` requires no plain value.`
      : { ...job, outline, missing: String(missing) }
  }
}

function isAskable({ path, isRequired, fallback, type, choices }: Field): boolean {
  return (
    path.length === 1 &&
    isRequired &&
    fallback === undefined &&
    type !== 'boolean' &&
    type !== 'object' &&
    choices?.length !== 1
  )
}

export function requestsLeft(project: Project, { jobs, gists, language, request }: Work): number {
  const tools = Math.min(Object.keys(project.tools).length, request.tool === undefined ? Infinity : MOST_TOOLS_READ)
  const stagesLeft = ({ outline, input, readTool, readValues }: Job): number =>
    [
      outline && emptyFields(outline).some((field) => field !== leadingField(outline)),
      input === undefined,
      readTool === undefined,
      outline?.fields[0] && !readValues,
    ].filter(Boolean).length
  const outlines = new Map<string, Outline[]>()
  for (const { tool, outline } of jobs) if (outline) entryOf(outlines, tool, () => []).push(outline)
  const lists = [...outlines.values()].flatMap(emptyLeads).length
  return Number(language === undefined) + tools - Object.keys(gists).length + lists + sum(jobs.map(stagesLeft))
}

export function budgetOf(project: Project, work: Work, model: string): DraftBudget {
  const requests = requestsLeft(project, work)
  const { price } = modelSettingsOf(project.settings, model)
  const { input, output } = TOKENS_PER_REQUEST
  return {
    model,
    tools: new Set(work.jobs.map(({ tool }) => tool)).size,
    drafts: work.jobs.length,
    requests,
    // A reply that cannot be read is asked for once more.
    mostRequests: 2 * requests,
    cost: price && (requests * (input * price.input + output * price.output)) / 1e6,
    cap: work.request.maxRequests,
    isUnderTest: model === defaultsOf(project.settings).model,
    isTooSmall: !canWrite(project.settings, model),
  }
}

export const WRITER_TOO_SMALL = 'This model is too small to write useful cases. Use a larger one.'

export const WRITER_UNDER_TEST =
  'The writer is also the model under test. It never tries the calls while drafting, but it may find its own requests easier than your users’.'

export function describeBudget(budget: DraftBudget): string {
  const { model, drafts, tools } = budget
  return `\`${model}\` is to draft ${count(drafts, 'case')} for ${count(tools, 'tool')}. ${describeEstimate(budget)}`
}
