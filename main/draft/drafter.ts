import { neighboursOf } from '#shared/coach/neighbours'
import { casesByRequest } from '#shared/draft/accept'
import { doubtOfTool, doubtOfValues, doubtOnSight, fieldsToRead, type Written } from '#shared/draft/doubts'
import { draftedCase } from '#shared/draft/drafted-case'
import { startsWithoutCall } from '#shared/draft/kinds'
import { argumentsOf, emptyFields, emptyLeads } from '#shared/draft/outline'
import { MOST_TOOLS_READ, type Job } from '#shared/draft/plan'
import type { DraftReport, Gist, Work } from '#shared/draft/report'
import { isSuite } from '#shared/draft/request'
import { messageOf } from '#shared/errors'
import type { Case } from '#shared/format/case'
import { allCases, type Project } from '#shared/format/project'
import { duplicateNames } from '#shared/format/references'
import { definitionOf, type Definition } from '#shared/format/tool'
import { formatPath, own } from '#shared/json'
import { whyCannotPass, whyUnsatisfiable } from '#shared/judge/satisfiable'
import { requestKey } from '#shared/language/request-key'
import { isChinese } from '#shared/language/terms'
import { nameClaimer } from '#shared/names'
import { validateArguments } from '#shared/schema/validate'
import { EndpointError } from '../models/endpoint-error'
import { UnusableReplyError, type Writer } from '../models/writer'
import { RunawayPattern, withPatternDeadline } from '../system/deadline'
import { writeGist } from './gist'
import { isChineseName } from './phrases'
import { askLanguage, askList, askRequest, askStatedValues, askTool, askValues, languageSample } from './prompts'

export interface Setting {
  /** In the wording that the writer reads. */
  project: Project
  now: string
  writer: Writer
  writtenBy: string
  /** Ends the writer's other requests where one meets a failure that is not its own. */
  halt: AbortController
  /** Called after each step, when the report holds all that was learnt. */
  onStep(stage: string): void
}

/** More than this many point to the endpoint, and a stop keeps the other drafts for later. */
const MOST_REFUSALS = 3
const SURPLUS = 'With it, a model that calls nothing could pass more than a quarter of the suite.'

/**
 * Works through a report's jobs, and files each as a draft or a refusal. It goes tool by tool and stage by stage, so
 * that one request begins as the last did. A stage skips the jobs that have been through it, which is all that resuming takes.
 */
export class Drafter {
  #work: Work
  #refusals = 0
  #known: Map<string, Case>
  #claimId: (name: string) => string

  constructor(
    private readonly report: DraftReport,
    private readonly setting: Setting,
  ) {
    const suites = { all: [...allCases(setting.project), ...report.drafts.map((draft) => draft.case)] }
    this.#work = report.work!
    this.#known = casesByRequest({ suites })
    this.#claimId = nameClaimer(suites.all.map(({ id }) => id))
  }

  async run(): Promise<void> {
    const { project, writer, onStep } = this.setting
    onStep('Reading the tools')
    const sample = languageSample(project)
    this.#work.language ??= (await this.#unlessLost(writer.write(...askLanguage(sample))))?.language
    this.#work.language ??= isChinese(sample) ? 'Chinese' : 'English'
    onStep('Reading the tools')
    for (const tool of new Set(this.#work.jobs.map((job) => job.tool))) await this.#draftFor(tool, this.#work.language)
  }

  async #draftFor(tool: string, language: string): Promise<void> {
    const { project, writer, now, onStep } = this.setting
    const offered = this.#withOwnNames([tool, ...neighboursOf(project, tool)])
    // In an order that says nothing of which is meant.
    const read = offered.slice(0, MOST_TOOLS_READ).sort()
    const gists = new Map<string, Gist>()
    for (const id of read) gists.set(id, await this.#gistOf(id, language))
    const [gist, rival] = offered.slice(0, 2).map((id) => gists.get(id)!)
    const jobs = (): Job[] => this.#work.jobs.filter((job) => job.tool === tool)
    const stage = (doing: string): string => `${tool}: ${doing}`

    onStep(stage('choosing arguments'))
    for (const fields of emptyLeads(jobs().flatMap(({ outline }) => outline ?? []))) {
      // Without a list, each draft asks for its own value.
      const list = await this.#unlessLost(writer.write(...askList(fields[0]!, fields.length, gist!, language, now)))
      const values = [...new Set(list)]
      for (const [index, field] of fields.entries()) field.value = values[index % values.length]
    }
    await this.#each(jobs(), stage('choosing arguments'), async (job) => {
      const empty = job.outline ? emptyFields(job.outline) : []
      const values = empty.length > 0 ? await writer.write(...askValues(job.outline!, gist!, language, now)) : {}
      for (const field of empty) field.value = values[formatPath(field.path)]
      const obstacle = this.#whyCannotPass(job)
      if (obstacle) this.#refuse(job, obstacle)
    })
    await this.#each(jobs(), stage('writing requests'), async (job) => {
      job.input ??= (await writer.write(...askRequest(job, gist!, rival, language))).message
    })

    const written = (): Written[] => jobs() as Written[]
    const doubtSoFar = (job: Written): string | undefined =>
      doubtOnSight(job, this.#definitionOf(tool), gist!, isChineseName(language)) ?? doubtOfTool(job)
    await this.#each(written(), stage('reading them blind'), async (job) => {
      if (job.readTool === undefined && !doubtSoFar(job)) job.readTool = await this.#readTool(job, gists, language)
    })
    await this.#each(written(), stage('reading their values'), async (job) => {
      if (fieldsToRead(job).length > 0 && !doubtSoFar(job))
        job.readValues ??= await writer.write(...askStatedValues(job, language))
    })
    for (const job of written()) {
      // Nobody has vouched that a tool which was not read should go uncalled.
      const tools = job.kind === 'near-miss' ? read : offered
      this.#file(
        job,
        doubtSoFar(job) ?? doubtOfValues(job),
        tools.length < Object.keys(project.tools).length ? tools : undefined,
      )
    }
    onStep(stage('reading their values'))
  }

  /** A small model confuses tools in a long list that it tells apart side by side. */
  async #readTool(job: Written, gists: Map<string, Gist>, language: string): Promise<string | null> {
    const { writer } = this.setting
    const read = await writer.write(...askTool(job, gists, language))
    const isMixUp = read !== null && job.kind !== 'near-miss' && doubtOfTool({ ...job, readTool: read })
    if (!isMixUp || gists.size <= 2) return read
    const pair = [...gists].filter(([id]) => id === job.tool || id === read)
    return writer.write(...askTool(job, new Map(pair), language))
  }

  /** Takes these jobs through one stage at once. A reply that cannot be used loses its own draft only. */
  async #each<Item extends Job>(jobs: Item[], stage: string, step: (job: Item) => Promise<void>): Promise<void> {
    this.setting.onStep(stage)
    const { halt } = this.setting
    await Promise.all(
      jobs.map(async (job) => {
        await step(job).catch((error: unknown) => {
          if (this.#isOwnFailure(error)) this.#refuse(job, messageOf(error))
          else halt.abort(error)
        })
        this.setting.onStep(stage)
      }),
    )
    halt.signal.throwIfAborted()
  }

  /** Whether only this request is at fault, as where a filter refuses it. An endpoint that has never answered may refuse all. */
  #isOwnFailure(error: unknown): boolean {
    if (error instanceof UnusableReplyError || error instanceof RunawayPattern) return true
    const isRefusal = error instanceof EndpointError && error.remedy === 'none' && this.report.consultations.length > 0
    return isRefusal && ++this.#refusals <= MOST_REFUSALS
  }

  async #unlessLost<T>(reply: Promise<T>): Promise<T | undefined> {
    try {
      return await reply
    } catch (error) {
      if (this.#isOwnFailure(error)) return undefined
      throw error
    }
  }

  async #gistOf(id: string, language: string): Promise<Gist> {
    const { project, writer, onStep } = this.setting
    const known = own(this.#work.gists, id)
    if (known) return known
    const gist = await writeGist(project, id, language, (question) => this.#unlessLost(writer.write(...question)))
    this.#work.gists[id] = gist
    onStep('Reading the tools')
    return gist
  }

  #definitionOf(id: string): Definition {
    return definitionOf(id, this.setting.project.tools[id] ?? {})
  }

  /** No case may offer two tools of one name, so only the first of each stays. */
  #withOwnNames(ids: string[]): string[] {
    const nameOf = (id: string): string => this.#definitionOf(id).name
    const shared = duplicateNames(ids, nameOf)
    return ids.filter((id) => !shared.includes(nameOf(id)) || ids.find((other) => nameOf(other) === nameOf(id)) === id)
  }

  #whyCannotPass({ tool, outline, source }: Job): string | undefined {
    if (source) {
      const obstacle = whyCannotPass(source, (call) => {
        const { parameters } = this.#definitionOf(call.tool)
        return withPatternDeadline(parameters, () => whyUnsatisfiable(call, parameters))
      })
      return obstacle && `Its source can never pass: ${obstacle}`
    }
    const { parameters } = this.#definitionOf(tool)
    const [issue] = outline
      ? withPatternDeadline(parameters, () => validateArguments(parameters, argumentsOf(outline)))
      : []
    return issue && `Its arguments break the schema. ${issue.message}`
  }

  #file(job: Written, doubt: string | undefined, tools: string[] | undefined): void {
    const { project, writtenBy } = this.setting
    const { kind, tool, input, source, missing, outline } = job
    const twin = this.#known.get(requestKey(input))
    if (twin) return this.#refuse(job, `It repeats \`${twin.id}\`.`)
    const drafted = draftedCase(project, job, this.#claimId(`${source?.id ?? tool}-${kind}`))
    const tags = [...new Set([...(drafted.tags ?? []), kind])]
    const testCase = { ...drafted, ...(tools && !source && { tools }), tags, writtenBy }
    const reason = source ? `From \`${source.id}\`: ${source.input}` : missing && `It leaves out \`${missing}\`.`
    this.#known.set(requestKey(input), testCase)
    this.report.drafts.push({
      kind,
      tool,
      case: testCase,
      args: outline && argumentsOf(outline),
      source: source?.id,
      reason,
      doubt: doubt ?? this.#surplus(job),
    })
    this.#drop(job)
  }

  /** Holds at every step, so that a suite that was stopped keeps its balance too. */
  #surplus({ kind }: Job): string | undefined {
    if (!isSuite(this.#work.request) || !startsWithoutCall(kind)) return undefined
    const sound = this.report.drafts.filter(({ doubt }) => !doubt)
    const withoutCall = sound.filter((draft) => startsWithoutCall(draft.kind))
    return 4 * (withoutCall.length + 1) > sound.length + 1 ? SURPLUS : undefined
  }

  #refuse(job: Job, reason: string): void {
    this.report.refusals.push({ kind: job.kind, tool: job.tool, input: job.input, reason })
    this.#drop(job)
  }

  #drop(job: Job): void {
    this.#work.jobs.splice(this.#work.jobs.indexOf(job), 1)
  }
}
