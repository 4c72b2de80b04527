import { describeTime } from '#shared/coach/improve-plan'
import {
  budgetOf,
  describeBudget,
  planDrafts,
  requestsLeft,
  WRITER_TOO_SMALL,
  WRITER_UNDER_TEST,
  writerOf,
  type DraftBudget,
} from '#shared/draft/plan'
import { draftsLeft, type Drafting, type DraftReport } from '#shared/draft/report'
import type { DraftLimits, DraftRequest } from '#shared/draft/request'
import { messageOf, UserError } from '#shared/errors'
import type { Project } from '#shared/format/project'
import { modelSettingsOf, type ModelSettings } from '#shared/format/settings'
import { BASE_VARIANT } from '#shared/format/variant'
import { mapValues, own } from '#shared/json'
import { localModelName } from '#shared/models/notices'
import { overlayTool, today } from '#shared/runs/applied-variant'
import { resolveOptions } from '#shared/runs/options'
import type { RunRecord, Snapshot } from '#shared/runs/record'
import { summarize } from '#shared/runs/trial'
import { count } from '#shared/text'
import { ModelClient } from '../models/client'
import { Writer } from '../models/writer'
import { variantNamed } from '../runs/preflight'
import type { RunControl } from '../runs/run'
import type { Workspace } from '../workspace/workspace'
import { Drafter } from './drafter'

type Control = Pick<RunControl, 'signal' | 'onProgress'> & { onNotice?: (notice: string) => void }
type Ended = Promise<{ record: RunRecord; report: DraftReport }>

const SAVE_MS = 1000
const STEPS_TO_TIME = 5

function prepare({ project: written }: Workspace, request: DraftRequest): { project: Project; report: DraftReport } {
  const variant = variantNamed(written, request.variant ?? BASE_VARIANT)
  const tools = mapValues(written.tools, (tool, id) => overlayTool(tool, own(variant.tools, id)))
  const project = { ...written, tools }
  const model = writerOf(project, request.model)
  const plan = planDrafts(project, request)
  const tool = request.tool ?? null
  return {
    project,
    report: { version: 1, kind: 'draft', tool, model, requests: 0, drafts: [], consultations: [], ...plan },
  }
}

export function draftBudget(workspace: Workspace, request: DraftRequest): DraftBudget {
  const { project, report } = prepare(workspace, request)
  return budgetOf(project, report.work!, report.model)
}

/** Has a model draft cases, and keeps them in the history. The project changes only once they are accepted. */
export function startDrafting(workspace: Workspace, request: DraftRequest, control: Control): Ended {
  const { project, report } = prepare(workspace, request)
  const options = resolveOptions(project, { models: [report.model] })
  const snapshot = {
    project: { ...project, suites: {}, variants: {}, problems: [] },
    now: project.settings.now ?? today(),
  }
  return work(workspace, report, snapshot, control, () =>
    workspace.history.startRun({ kind: 'draft', options, planned: 0, snapshot }),
  )
}

/** Goes on with the tools that it began with, and with the model's settings as they are now. */
export function resumeDrafting(workspace: Workspace, drafting: Drafting, limits: DraftLimits, control: Control): Ended {
  const { history } = workspace
  const { id } = drafting.record
  if (draftsLeft(drafting) === 0) throw new UserError(`Run ${id} has no drafts left to write.`)
  const report = drafting.report!
  const { request } = report.work!
  report.work!.request = {
    ...request,
    concurrency: limits.concurrency ?? request.concurrency,
    maxRequests: limits.maxRequests,
  }
  return work(workspace, report, history.snapshot(id), control, () => (history.reopenRun(id), id))
}

/** One model on this machine gains nothing from several requests at once, and loses the prefix that it has read. */
function isOnThisMachine({ provider, baseUrl = '' }: ModelSettings): boolean {
  return provider === 'local' || /^https?:\/\/(localhost|127\.|\[::1\])/.test(baseUrl)
}

async function work(
  workspace: Workspace,
  report: DraftReport,
  snapshot: Snapshot,
  control: Control,
  open: () => number,
): Ended {
  const { history } = workspace
  const { signal, onProgress, onNotice } = control
  const project = { ...workspace.project, tools: snapshot.project.tools }
  const { request } = report.work!
  const budget = budgetOf(project, report.work!, report.model)
  const settings = modelSettingsOf(project.settings, report.model)
  const cap = budget.cap ?? budget.mostRequests
  let sent = 0
  const client = new ModelClient(workspace, report.model, settings, {
    concurrency: request.concurrency ?? (isOnThisMachine(settings) ? 1 : resolveOptions(project, {}).concurrency),
    beforeRequest() {
      if (sent >= cap) throw new UserError(`It reached the cap of ${count(cap, 'request')}.`)
      sent++
      report.requests++
    },
  })
  const runId = open()
  history.saveReport(runId, report)
  onNotice?.(describeBudget(budget))
  if (budget.isTooSmall) onNotice?.(WRITER_TOO_SMALL)
  else if (budget.isUnderTest) onNotice?.(WRITER_UNDER_TEST)

  const halt = new AbortController()
  const writer = new Writer(client, AbortSignal.any([signal, halt.signal]))
  // A file's path means nothing on another machine.
  const writtenBy = settings.provider === 'local' ? localModelName(settings.model) : settings.model
  const startedAt = Date.now()
  let savedAt = 0
  const onStep = (stage: string): void => {
    report.consultations.push(...writer.consultations.splice(0))
    if (Date.now() - savedAt > SAVE_MS) {
      history.saveReport(runId, report)
      savedAt = Date.now()
    }
    const done = budget.requests - requestsLeft(project, report.work!)
    const msLeft = done < STEPS_TO_TIME ? 0 : ((Date.now() - startedAt) / done) * (budget.requests - done)
    const time = msLeft > 60_000 ? ` (${describeTime(msLeft)} left)` : ''
    onProgress?.({ done, planned: budget.requests, summary: summarize(), tokens: 0, stage: stage + time })
  }
  let stopReason: string | null = null
  try {
    await new Drafter(report, { project, now: snapshot.now, writer, writtenBy, halt, onStep }).run()
    if (report.drafts.length === 0) stopReason = 'No draft could be used.'
  } catch (error) {
    stopReason = signal.aborted ? 'The run was stopped.' : messageOf(error)
  }
  report.consultations.push(...writer.consultations)
  return { record: history.finishRun(runId, { stopReason, planned: 0, report }), report }
}
