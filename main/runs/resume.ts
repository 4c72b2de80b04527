import { UserError } from '#shared/errors'
import { mayWrite } from '#shared/format/effects'
import type { Project } from '#shared/format/project'
import { connectionOf, type McpServer, type Settings } from '#shared/format/settings'
import { HIDDEN, restoreKeys } from '#shared/format/typed-keys'
import { jsonEqual, mapValues, own } from '#shared/json'
import { toJson } from '#shared/json-text'
import { toolsFor } from '#shared/runs/applied-variant'
import type { RunRequest } from '#shared/runs/options'
import { isResumable, type RunRecord } from '#shared/runs/record'
import { callsOf } from '#shared/runs/transcript'
import { clip } from '#shared/text'
import type { History } from '../history/history'
import { StoredRun } from '../history/stored-run'
import type { RunControl } from './run'
import type { Workspace } from '../workspace/workspace'

const MOST_WRITES_NAMED = 10

export interface ResumeOptions extends Pick<RunRequest, 'concurrency' | 'maxRequests'> {
  /** The user's answer to `repeats-writes`. */
  repeatWrites?: boolean
  /** Where no run is named, takes the last of this kind. */
  kind?: RunRecord['kind']
}

interface Resumption {
  kind: RunRecord['kind']
  /** What the run was first asked, but for the limits that are given anew. */
  request: RunRequest
  resume: NonNullable<RunControl['resume']>
}

/**
 * What it takes to finish a run, by default the last one that is incomplete. It goes on with the definitions that it
 * began with, whatever has been edited since, so that its trials stay comparable.
 */
export function prepareResume({ history, project }: Workspace, runId?: number, limits: ResumeOptions = {}): Resumption {
  const isWanted = (each: RunRecord): boolean => isResumable(each) && each.kind === (limits.kind ?? each.kind)
  const record = runId === undefined ? history.runs().find(isWanted) : history.run(runId)
  if (!record) {
    const drafting = history.runs().find(({ kind, status }) => kind === 'draft' && status !== 'finished')
    throw new UserError(
      `There is no run to resume${drafting ? `. ${toDrafting(drafting.id)}` : ': none is incomplete.'}`,
    )
  }
  const { id, kind, status, options } = record
  if (status === 'running') throw new UserError(`Run ${id} is still under way.`)
  if (kind === 'draft') throw new UserError(toDrafting(id))
  if (!isResumable(record)) {
    const reason = status === 'finished' ? 'it is complete' : 'only plain runs, comparisons and new runs of Improve can'
    throw new UserError(`Run ${id} cannot be resumed: ${reason}.`)
  }
  const { project: stored, now } = history.snapshot(id)
  const past = restoreKeys(stored, project)
  if (options.mergedFrom && !reachesTheSame(past, project))
    throw new UserError(
      `Run ${id} cannot be resumed: it was merged from shards whose tools or settings are not this project’s.`,
    )
  const changed = changedBody(past, project)
  if (changed)
    throw new UserError(`Run ${id} cannot be resumed: ${changed} has changed since it began. Start a new run.`)
  const snapshot = { project: { ...past, settings: withConnections(past.settings, project.settings) }, now }
  const keyless = withHiddenKey(snapshot.project, options.models)
  if (keyless)
    throw new UserError(
      `Run ${id} cannot be resumed: the history keeps no keys, and the one that \`${keyless}\` had is no longer in its place. Start a new run.`,
    )
  const writes = limits.repeatWrites ? [] : writesToRepeat(history, record, past)
  if (writes.length > 0) {
    const more = writes.length > MOST_WRITES_NAMED ? [`and ${writes.length - MOST_WRITES_NAMED} more`] : []
    const heading = `Run ${id} has unfinished trials that already wrote. Resuming plays them again, and so may repeat:`
    const message = [heading, ...writes.slice(0, MOST_WRITES_NAMED), ...more].join('\n')
    throw new UserError(message, { code: 'repeats-writes', data: { writes } })
  }
  const { concurrency = options.concurrency, maxRequests = options.maxRequests } = limits
  return { kind, request: { ...options, concurrency, maxRequests }, resume: { id, snapshot } }
}

function toDrafting(id: number): string {
  return `Run ${id} drafts cases. To finish it: callsheet draft --resume ${id}`
}

/** Each as a line for the user. */
function writesToRepeat(history: History, { id, options }: RunRecord, project: Project): string[] {
  const writes = history.unfinishedWrites(id)
  // Shards and older histories have only their transcripts to tell.
  const stored = new StoredRun(history, id)
  for (const trial of options.replay ? [] : stored.trials()) {
    if (trial.status !== 'error') continue
    const tools = toolsFor(stored.applyVariant(trial.variant), stored.cases.get(trial.case)!)
    for (const { tool, args, durationMs } of callsOf(trial.transcript))
      if (durationMs !== undefined && mayWrite(tools.find((offered) => offered.id === tool)!.tool, project))
        writes.push({ case: trial.case, tool: tool!, args: toJson(args) })
  }
  return [...new Set(writes.map((write) => `\`${write.tool} ${clip(write.args, 200)}\` in the case \`${write.case}\``))]
}

/** Shards come from elsewhere. Trust in this folder must not send its keys to addresses that only they name. */
function reachesTheSame(past: Project, present: Project): boolean {
  const reach = ({ tools, settings }: Project): unknown => [tools, withConnections(settings, present.settings)]
  return jsonEqual(reach(past), reach(present))
}

/** Code and MCP servers run as they stand now, so these the history cannot bring back. */
function changedBody(past: Project, present: Project): string | undefined {
  const differing = <T>(before: Record<string, T> = {}, after: Record<string, T> = {}): string | undefined =>
    Object.keys(before).find((key) => !jsonEqual(before[key], own(after, key)))
  const connections = ({ settings }: Project): Record<string, McpServer> =>
    mapValues(settings.mcpServers ?? {}, connectionOf)
  const server = differing(connections(past), connections(present))
  const importer = differing(past.imports, present.imports)
  return (
    differing(past.sources, present.sources) ??
    (importer && `a file that ${importer} imports`) ??
    (server && `the MCP server \`${server}\``)
  )
}

function withHiddenKey({ tools, settings }: Project, models: string[]): string | undefined {
  const lacksKey = (value: unknown): boolean => toJson(value ?? null).includes(HIDDEN)
  return (
    Object.keys(tools).find((id) => lacksKey(tools[id]!.http)) ??
    models.find((id) => lacksKey(own(settings.models, id)))
  )
}

/** A wrong URL, key or `reset` is often why a run stopped, so these are taken as they are now. */
function withConnections(past: Settings, present: Settings): Settings {
  const models = mapValues(past.models ?? {}, (model, id) => {
    const current = own(present.models, id)
    if (current?.model !== model.model || current.provider !== model.provider) return model
    const { baseUrl, apiKeyEnv, headers, timeoutMs } = current
    return { ...model, baseUrl, apiKeyEnv, headers, timeoutMs }
  })
  return { ...past, models, ...(past.reset && present.reset && { reset: present.reset }) }
}
